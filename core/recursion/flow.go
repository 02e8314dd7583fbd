package recursion

import (
	"math"

	"mdpbounds/core/dp"
	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/mdp"
)

// mostRemembered is the number of entries, over all stages, that a Flow keeps. It forgets the latest stages first.
const mostRemembered = 1 << 22

// Flow follows a recursion's own choices forward in time, which shows what its values depend on.
type Flow struct {
	recursion *recursion
	stages    map[int]*choices
}

// choices is the best option of each state at one stage, and what nature adds at each pair that those take.
type choices struct {
	menu
	// State s has those from taken[starts[s]] on.
	taken  []Choice
	starts []int32
}

// Choice is a pair that a recursion takes.
type Choice struct {
	Pair int
	// Chance is that of taking it, and Rise what nature adds there.
	Chance, Rise float64
	// Stops says that the recursion ends here: at the ceiling of Pair, or with Pair −1 at its payoff.
	Stops bool
	// Free says that the pair costs nothing.
	Free bool
}

// Flow starts to remember the choices behind these values.
func (v *Values) Flow() *Flow {
	r, entries := v.recursion, 0
	f, s := &Flow{recursion: r, stages: map[int]*choices{}}, r.schedule
	last := s.model.Periods() - 1
	s.Each(func() {
		c, cost := &choices{taken: make([]Choice, 0, len(v.Now)), starts: make([]int32, 1, len(v.Now)+1)}, r.cost.Step(0, len(v.Now))
		r.reserve(&c.menu, len(v.Now))
		r.eachOption(func(options []option) {
			best := options[0]
			if math.IsInf(best.worth, 0) || best.pair == stop {
				best, c.taken = option{state: best.state, pair: stop}, append(c.taken, Choice{Pair: best.capped, Chance: 1, Stops: true})
			}
			r.eachPair(best, func(pair int, chance float64) {
				if c.taken = append(c.taken, Choice{Pair: pair, Chance: chance, Free: cost[pair] == 0}); r.nature != nil {
					c.taken[len(c.taken)-1].Rise = r.set().Rise(pair)
				}
			})
			r.add(&c.menu, best, cost)
			c.starts = append(c.starts, int32(len(c.taken)))
		})
		f.stages[s.Stage], entries = c, entries+c.size()
		for ; entries > mostRemembered && last > s.Stage; last-- {
			entries -= f.stages[last].size()
			delete(f.stages, last)
		}
	})
	return f
}

func (c *choices) size() int { return len(c.rows.Values) + 10*len(c.taken) }

// Run sends mass along the choices, and visits each with the discounted mass that takes it.
// inflow returns the mass that starts at a stage, or nil.
func (f *Flow) Run(inflow func(t int) []float64, visit func(t, state int, choice Choice, mass float64)) {
	s, states := f.recursion.schedule, len(f.recursion.v.Now)
	mass := make([]float64, states+1)
	for t := 0; f.stages[t] != nil; t++ {
		c, next := f.stages[t], make([]float64, states+1)
		for state, arriving := range inflow(t) {
			mass[state] += arriving
		}
		if s.Stationary() {
			mass = f.occupancy(c, mass)
		}
		for state := range states {
			if !(mass[state] > 0 && mass[state] < infinity) {
				continue
			}
			for _, choice := range c.taken[c.starts[state]:c.starts[state+1]] {
				visit(t, state, choice, mass[state]*choice.Chance)
			}
			columns, chances := c.rows.Row(state)
			for k, column := range columns {
				next[column] += s.model.Discount * mass[state] * chances[k]
			}
		}
		s.Progress.Spend(4 * c.size())
		mass = next
	}
}

func (f *Flow) occupancy(c *choices, start []float64) []float64 {
	s, stopped := f.recursion.schedule, len(start)-1
	rows := c.copyRows(len(start))
	rows.Add(stopped, 1)
	rows.EndRow()
	chain, _ := sparse.New(rows, sparse.Options{Normalize: true}, s.Progress)
	return dp.Occupancy(mdp.NewStage(make([]float64, len(start)), chain), s.model.Discount, start, s.Progress)
}
