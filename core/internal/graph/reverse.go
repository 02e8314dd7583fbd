package graph

import (
	"math"
	"slices"
	"unsafe"

	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/progress"
	"mdpbounds/core/internal/sparse"
)

// Predecessors leads from a state back to the allowed pairs that can move to it. It goes
// by way of the distinct rows, so it is no larger than the matrix.
type Predecessors struct {
	p *sparse.Matrix
	// Each state has a list of the rows that lead to it, and each row one of its pairs. Places
	// count from 1, so that 0 ends a list. A pair's place is its own number, plus 1.
	firstArrival, firstPair, nextPair []int32
	arrivals                          []arrival
	actions                           int32
	progress                          *progress.Progress
}

type arrival struct{ row, next int32 }

// NewPredecessors reverses the moves of the pairs whose cost is finite.
func NewPredecessors(p *sparse.Matrix, cost []float64, progress *progress.Progress) *Predecessors {
	b := &Predecessors{
		p: p, firstArrival: make([]int32, p.Columns), firstPair: make([]int32, p.Distinct()), nextPair: make([]int32, len(cost)+1),
		arrivals: make([]arrival, 1, p.Entries()+1), actions: int32(len(cost) / p.Columns), progress: progress,
	}
	progress.Blocks(len(cost), 4*len(cost)+2*p.Entries(), func(from, to int) { b.link(cost, len(cost)-to, len(cost)-from) })
	return b
}

// link takes pairs from the last to the first, so that the lists increase.
func (b *Predecessors) link(cost []float64, from, to int) {
	count, arrivals, firstArrival := int32(len(b.arrivals)), Offset(b.arrivals, 0), Offset(b.firstArrival, 0)
	for pair := to - 1; pair >= from; pair-- {
		if cost[pair] > math.MaxFloat64 {
			continue
		}
		r := b.p.RowOf[pair]
		next := b.firstPair[r]
		if b.nextPair[pair+1], b.firstPair[r] = next, int32(pair+1); next != 0 {
			continue
		}
		chances, columns, length := sparse.RowAt(b.p, int64(pair))
		for k := range length {
			if first := (*int32)(unsafe.Add(firstArrival, 4*Index(columns, k))); Number(chances, k) > 0 {
				*(*arrival)(unsafe.Add(arrivals, 8*int64(count))) = arrival{r, *first}
				*first, count = count, count+1
			}
		}
	}
	b.arrivals = b.arrivals[:count]
}

// ReverseSearch is a breadth-first search against the direction of the moves.
type ReverseSearch struct {
	Reached []bool
	// Order lists the states reached. Those before next have been searched from.
	Order []int32
	next  int
	// unmet is firstPair, but 0 for the rows that have been met.
	unmet []int32
	back  *Predecessors
}

// Search starts a search from the states for which start holds. It may be nil, for none.
func (b *Predecessors) Search(start func(s int) bool) *ReverseSearch {
	states := b.p.Columns
	f := &ReverseSearch{back: b, Order: make([]int32, 0, states), Reached: make([]bool, states), unmet: slices.Clone(b.firstPair)}
	for s := range states {
		if start != nil && start(s) {
			f.Reach(int32(s))
		}
	}
	return f
}

// Reach adds a state, if it is new.
func (f *ReverseSearch) Reach(s int32) {
	if !f.Reached[s] {
		f.Reached[s], f.Order = true, append(f.Order, s)
	}
}

// Spread meets, once, each pair that can move to a reached state from one that
// is not, and reaches its state if follow says so. A nil follow takes every pair.
func (f *ReverseSearch) Spread(follow func(s, pair int32) bool) {
	for f.next < len(f.Order) {
		f.back.progress.Spend(f.spreadBriefly(follow))
	}
}

func (f *ReverseSearch) spreadBriefly(follow func(s, pair int32) bool) (work int) {
	b := f.back
	arrivals, nextPair, unmet, actions := Offset(b.arrivals, 0), Offset(b.nextPair, 0), Offset(f.unmet, 0), uint32(b.actions)
	for ; f.next < len(f.Order) && work < 1<<16; f.next++ {
		for at := int64(b.firstArrival[f.Order[f.next]]); at != 0; at, work = Index(arrivals, 2*at+1), work+3 {
			first := (*int32)(unsafe.Add(unmet, 4*Index(arrivals, 2*at)))
			for place := int64(*first); place != 0; place, work = Index(nextPair, place), work+10 {
				if s := int32(uint32(place-1) / actions); !f.Reached[s] && (follow == nil || follow(s, int32(place-1))) {
					f.Reach(s)
				}
			}
			*first = 0
		}
	}
	return work
}
