package dp

import (
	"slices"

	"mdpbounds/core/internal/graph"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Components are maximal end components: sets of states among which a policy can go anywhere, and stay for ever.
type Components struct {
	// Head is the first state of each state's component, or the state itself.
	Head []int32
	// Inside marks the pairs that stay in their component.
	Inside []bool
}

// endComponents starts from the eligible pairs, and drops those that can leave their strongly connected component until there are none.
func endComponents(stage *mdp.Stage, back *graph.Predecessors, eligible func(pair int) bool, progress *mdp.Progress) Components {
	// A state with no way on shares a component with no other, so a pair that can lead to it is out.
	// Following that up at once spares a round for each state of a long line.
	p := newPruning(stage, back, eligible, progress)
	for s, ways := range p.ways {
		if ways == 0 {
			p.stuck.Reach(int32(s))
		}
	}
	for {
		p.stuck.Spread(p.drop)
		if len(p.stuck.Order) == len(p.ways) {
			return Components{Head: vec.Counting(len(p.ways)), Inside: p.kept} // Each state is alone, as in most models.
		}
		head, dropped := back.Components(p.moving), false
		leadsTo := componentOfRows(stage.P, head, progress)
		for pair, r := range stage.P.RowOf {
			if s := int32(pair / stage.Actions); p.moving[pair] && leadsTo[r] != head[s] {
				if dropped = true; p.drop(s, int32(pair)) {
					p.stuck.Reach(s)
				}
			}
			progress.Spend(4)
		}
		if !dropped {
			return Components{Head: head, Inside: p.kept}
		}
	}
}

// componentOfRows returns the head of the one component that each distinct row leads to, or −1 if it has several.
func componentOfRows(p *mdp.Matrix, head []int32, progress *mdp.Progress) []int32 {
	heads := make([]int32, p.Distinct())
	for r := range heads {
		columns, chances := p.DistinctRow(r)
		for k, next := range columns {
			if k == 0 {
				heads[r] = head[next]
			} else if chances[k] > 0 && head[next] != heads[r] {
				heads[r] = -1
			}
		}
		progress.Spend(10 + 4*len(columns))
	}
	return heads
}

// Rests says whether state s lies in a component.
func (c Components) Rests(s int) bool {
	actions := len(c.Inside) / len(c.Head)
	return slices.Contains(c.Inside[s*actions:(s+1)*actions], true)
}

// deadEnds marks the states from which no policy is sure to reach a component.
func (c Components) deadEnds(stage *mdp.Stage, back *graph.Predecessors, progress *mdp.Progress) []bool {
	p := newPruning(stage, back, stage.Allows, progress)
	for s := range p.ways {
		if c.Rests(s) {
			p.ways[s]++ // To stay is a way on.
		}
	}
	for {
		search := back.Search(c.Rests)
		search.Spread(func(_, pair int32) bool { return p.moving[pair] })
		if len(search.Order)+len(p.stuck.Order) == len(p.ways) {
			return p.stuck.Reached
		}
		for s, hopeful := range search.Reached {
			if !hopeful {
				p.stuck.Reach(int32(s))
			}
		}
		p.stuck.Spread(p.drop)
	}
}

// pruning is a shrinking set of pairs, from which those that can lead to a stuck state are dropped.
type pruning struct {
	stage *mdp.Stage
	// moving marks the kept pairs that can go elsewhere, and ways counts each state's.
	kept, moving []bool
	ways         []int32
	stuck        *graph.ReverseSearch
}

func newPruning(stage *mdp.Stage, back *graph.Predecessors, keeps func(pair int) bool, progress *mdp.Progress) *pruning {
	p := &pruning{stage, make([]bool, len(stage.Cost)), make([]bool, len(stage.Cost)), make([]int32, stage.States()), back.Search(nil)}
	for pair := range p.kept {
		if p.kept[pair] = keeps(pair); p.kept[pair] && !stage.Stays(pair) {
			p.moving[pair] = true
			p.ways[pair/stage.Actions]++
		}
		progress.Spend(12)
	}
	return p
}

// drop removes a pair, and says whether that was its state's last way on.
func (p *pruning) drop(s, pair int32) bool {
	if !p.moving[pair] {
		return false
	}
	p.moving[pair], p.kept[pair] = false, false
	p.ways[s]--
	return p.ways[s] == 0
}
