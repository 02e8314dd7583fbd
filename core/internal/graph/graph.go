// Package graph searches the moves that a model allows, whatever their chances.
package graph

import (
	"slices"

	"mdpbounds/core/internal/progress"
	"mdpbounds/core/internal/sparse"
)

// PostOrder lists the states as a depth-first search finishes them, so that each comes after those that it
// leads to, except along a cycle. pairs has equally many entries for each state: the rows of p by which it
// moves, or −1. space has two entries for each state.
func PostOrder(p *sparse.Matrix, pairs, space []int32, progress *progress.Progress) []int32 {
	states, width := p.Columns, len(pairs)/p.Columns
	// The search's path grows down from the end of the list, to meet the finished states.
	order, finished, top := space[:states], 0, states
	// taken counts a state's pairs that are dealt with, from 1 once it is found. passed counts
	// each distinct row's entries, so a row is read once however many pairs share it.
	taken, passed := space[states:], make([]int32, p.Distinct())
	clear(taken)
	for root := range int32(states) {
		if taken[root] == 0 {
			top--
			order[top], taken[root] = root, 1
		}
		for top < states {
			s := order[top]
			if int(taken[s]) > width {
				order[finished] = s
				finished, top = finished+1, top+1
				continue
			}
			pair := pairs[int(s)*width+int(taken[s])-1]
			if pair < 0 {
				taken[s]++
				continue
			}
			r := p.RowOf[pair]
			columns, chances := p.DistinctRow(int(r))
			k := int(passed[r])
			for k < len(columns) && (taken[columns[k]] > 0 || chances[k] == 0) {
				k++
			}
			progress.Spend(20 + 2*(k-int(passed[r])))
			if passed[r] = int32(k); k == len(columns) {
				taken[s]++
			} else {
				top--
				order[top], taken[columns[k]] = columns[k], 1
			}
		}
	}
	return order
}

// Components returns the lowest state of each state's strongly connected component, under the marked pairs (Kosaraju).
func (b *Predecessors) Components(marked []bool) (head []int32) {
	pairs := slices.Repeat([]int32{-1}, len(marked))
	for pair := range pairs {
		if marked[pair] {
			pairs[pair] = int32(pair)
		}
	}
	head = make([]int32, b.p.Columns)
	search := b.Search(nil)
	for _, root := range slices.Backward(PostOrder(b.p, pairs, make([]int32, 2*len(head)), b.progress)) {
		if search.Reached[root] {
			continue
		}
		start := len(search.Order)
		search.Reach(root)
		search.Spread(func(_, pair int32) bool { return marked[pair] })
		lowest := slices.Min(search.Order[start:])
		for _, s := range search.Order[start:] {
			head[s] = lowest
		}
	}
	return head
}
