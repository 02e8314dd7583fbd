package dp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/graph"
	"mdpbounds/core/internal/linsolve"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// With no discount, a value is the total cost of an episode, which ends by staying for
// ever in a free end component. A policy is proper if it is sure to end.
//
// Free components give the Bellman equation many solutions. So each acts as one state, which may
// stop, or take any pair by which one of its members leaves. Policy iteration then moves among
// proper policies, and its error is proved afterwards.

// NearlyOne is a discount that stands in for none, where only a good policy is needed.
const NearlyOne = 1 - 1e-6

func solveEpisodes(stage *mdp.Stage, precision Precision, progress *mdp.Progress) FixedPoint {
	e := newEpisodes(stage, precision, progress)
	dead, gainful := e.deadEnds(stage, e.back, progress), false
	for s := range dead {
		if dead[s] {
			e.stop[s], gainful = 0, gainful || slices.Min(e.cost[s*e.actions:(s+1)*e.actions]) < 0
		}
	}
	// With leave to stop at the dead ends, a solve shows whether their loops gain, or prove to lose.
	doubt := 0.0
	if gainful {
		_, doubt = e.solve()
	}
	e.exclude(dead, math.Inf(1))
	v, accuracy := e.solve()
	policy := e.policy(v, accuracy)
	vec.Add(v, v, e.infinite)
	if doubt > math.MaxFloat64 || e.doubtfullyFree() {
		accuracy = math.Inf(1)
	}
	return FixedPoint{v, policy, accuracy}
}

// costs gives a cost to each pair, and one to stopping in each state. Those of what is not allowed are +Inf.
type costs struct{ cost, stop []float64 }

type episodes struct {
	Components
	costs
	stage     *mdp.Stage
	actions   int
	precision Precision
	// choice is a proper policy: a pair for each state, or Stop. The states of a component share one.
	choice []int32
	// infinite is ±Inf at the states that are out of play, and otherwise 0.
	infinite []float64
	// exact has policies evaluated by elimination, and eliminated is the last of those.
	exact      bool
	eliminated *linsolve.Elimination

	q        []float64
	back     *graph.Predecessors
	solver   *linsolve.Solver
	dynamics *Dynamics
	progress *mdp.Progress
}

func newEpisodes(stage *mdp.Stage, precision Precision, progress *mdp.Progress) *episodes {
	states := stage.States()
	e := &episodes{
		stage: stage, actions: stage.Actions, precision: precision, costs: costs{slices.Clone(stage.Cost), make([]float64, states)},
		choice: make([]int32, states), infinite: make([]float64, states), q: make([]float64, len(stage.Cost)),
		back: graph.NewPredecessors(stage.P, stage.Cost, progress), solver: linsolve.NewSolver(states, progress), dynamics: NewDynamics(1, progress), progress: progress,
	}
	e.Components = endComponents(stage, e.back, func(pair int) bool { return stage.Cost[pair] == 0 }, progress)
	for pair, inside := range e.Inside {
		if !inside {
			e.cost[pair] += precision.StepCost
		}
	}
	for s := range states {
		if !e.Rests(s) {
			e.stop[s] = math.Inf(1)
		}
	}
	return e
}

// doubtfullyFree says whether a cost inside a component is 0 only to within rounding.
func (e *episodes) doubtfullyFree() bool {
	for pair, bound := range e.stage.CostError {
		if bound > 0 && e.Inside[pair] {
			return true
		}
	}
	return false
}

// exclude gives the marked states an infinite value, unless they have one, and forbids the pairs that lead to them.
// They then stop, and stand at 0 in a vector of values.
func (e *episodes) exclude(marked []bool, value float64) {
	search := e.back.Search(func(s int) bool { return marked[s] })
	for _, s := range search.Order {
		vec.Fill(e.cost[int(s)*e.actions:][:e.actions], math.Inf(1))
		if e.stop[s], e.choice[s] = 0, linsolve.Stop; e.infinite[s] >= 0 {
			e.infinite[s] = value
		}
	}
	search.Spread(func(_, pair int32) bool { e.cost[pair] = math.Inf(1); return false })
}

// solve returns the values of the states that are still in play, and a bound on their error.
func (e *episodes) solve() (v []float64, accuracy float64) {
	v = e.guess()
	for {
		gaining := e.improve(e.costs, v, 0)
		if gaining == nil {
			e.progress.Report(0.7)
			accuracy, gaining = e.prove(v)
		}
		if gaining == nil {
			return v, accuracy
		}
		search := e.back.Search(nil)
		for _, s := range gaining {
			search.Reach(s)
		}
		search.Spread(nil)
		e.exclude(search.Reached, math.Inf(-1))
	}
}

// guess sets a first choice, and returns values to start from.
func (e *episodes) guess() []float64 {
	v, policy := make([]float64, len(e.choice)), make([]int32, len(e.choice))
	if e.actions > 1 {
		// The discounted search is quick from cold, and its policy is nearly the one sought.
		guide := newPolicySearch(len(v), Precision{Discount: NearlyOne, Tolerance: 1e-6, Unit: e.precision.Unit}, e.progress)
		e.progress.Part(0, 0.5, func() { guide.run(e.stageOf(slices.Clone(e.cost)), v, true, guide.precision.allowed) })
		policy = guide.Policy
	}
	leaves := make([]int32, len(v)) // For each head, counted from 1.
	for s, a := range policy {
		if pair := s*e.actions + int(a); !e.Inside[pair] && e.infinite[s] == 0 {
			leaves[e.Head[s]] = int32(pair) + 1
		}
	}
	for s, head := range e.Head {
		e.choice[s] = leaves[head] - 1
	}
	trapped := e.trapped(e.choice)
	settled := slices.Repeat([]bool{true}, len(v))
	for _, s := range trapped {
		settled[s] = e.stop[s] == 0
	}
	e.attract(settled, policy, func(pair int) bool { return e.cost[pair] <= math.MaxFloat64 })
	for _, s := range trapped {
		if e.choice[s] = s*int32(e.actions) + policy[s]; settled[s] {
			e.choice[s] = linsolve.Stop
		}
	}
	return v
}

// stageOf takes over a cost for each pair, and lets the states that are out of play take an action for free.
func (e *episodes) stageOf(cost []float64) *mdp.Stage {
	for s, value := range e.infinite {
		if value != 0 {
			cost[s*e.actions] = 0
		}
	}
	return mdp.NewStage(cost, e.stage.P)
}

// evaluate moves v to the values of choice, until the residual is down to enough, and returns that residual.
func (e *episodes) evaluate(c costs, v []float64, enough float64) (residual float64) {
	chain := &linsolve.Chain{P: e.stage.P, Cost: c.cost, Discount: 1, Pairs: e.choice}
	if e.eliminated = nil; e.exact {
		e.eliminated = linsolve.Eliminate(chain, e.progress)
	}
	if e.exact = e.eliminated != nil; e.exact {
		copy(v, e.eliminated.Values(e.chosen(c.cost, c.stop)))
	} else {
		for s, pair := range e.choice {
			if pair == linsolve.Stop {
				v[s] = c.stop[s]
			}
		}
		residual = e.solver.Solve(chain, v, enough)
	}
	for s, head := range e.Head {
		v[s] = v[head]
	}
	return residual
}

// chosen returns each state's entry under choice: from a table over pairs or, where it stops, from stop.
func (e *episodes) chosen(table, stop []float64) []float64 {
	entries := slices.Clone(stop)
	for s, pair := range e.choice {
		if pair != linsolve.Stop {
			entries[s] = table[pair]
		}
	}
	return entries
}

// weigh sets q to c + P v, but to +Inf inside the components.
func (e *episodes) weigh(c costs, v []float64) {
	e.dynamics.Apply(e.stage.P, v).AddTo(e.q, c.cost, 0)
	for pair, inside := range e.Inside {
		if inside {
			e.q[pair] = math.Inf(1)
		}
	}
	e.progress.Spend(500 + 4*len(e.q))
}

// improve is policy iteration from choice, and leaves its values in v. It passes over
// gains below slack. If it finds states whose value is −∞, it returns them at once.
//
// Where a better policy is not proper, it has a loop in which every step is at least as
// good as v expects and some step is better. Such a loop gains on average.
func (e *episodes) improve(c costs, v []float64, slack float64) (gaining []int32) {
	total := math.Inf(1)
	for round, idle := 0, 0; ; round++ {
		residual := e.evaluate(c, v, slack/2)
		if idle++; floats.Sum(v) < total {
			total, idle = floats.Sum(v), 0
		}
		if e.weigh(c, v); idle >= patience || round > 100+len(v) {
			return nil
		}
		noise := 2*residual + e.stage.P.Rounding()*vec.MaxAbs(v)
		next, trapped := e.switchAbove(c, slack+noise)
		if trapped != nil {
			// Errors in v can make a tie look like a gain, but not so large a gain.
			sure, looping := e.switchAbove(c, slack+1e6*noise)
			if slices.ContainsFunc(looping, func(s int32) bool { return e.cost[sure[s]] < 0 }) {
				return looping
			}
		}
		for _, s := range trapped {
			next[s] = e.choice[s]
		}
		if slices.Equal(next, e.choice) {
			return nil
		}
		copy(e.choice, next)
	}
}

// switchAbove returns choice with the best one wherever that gains more than threshold, and the states from which it then never ends.
func (e *episodes) switchAbove(c costs, threshold float64) (next, trapped []int32) {
	best, action := make([]float64, len(e.choice)), make([]int32, len(e.choice))
	vec.RowMin(best, e.q)
	vec.FirstAtMost(action, e.q, best)
	// At each head, cutoff is what a choice must beat.
	next, cutoff := slices.Clone(e.choice), e.chosen(e.q, c.stop)
	vec.Shift(cutoff, cutoff, -threshold)
	for s, head := range e.Head {
		if c.stop[s] < cutoff[head] {
			next[head], cutoff[head] = linsolve.Stop, c.stop[s]
		}
		if best[s] < cutoff[head] {
			next[head], cutoff[head] = int32(s*e.actions)+action[s], best[s]
		}
	}
	for s, head := range e.Head {
		next[s] = next[head]
	}
	if e.progress.Spend(20*len(next) + 2*len(e.q)); slices.Equal(next, e.choice) {
		return next, nil
	}
	return next, e.trapped(next)
}

// trapped lists the states from which a choice never stops.
func (e *episodes) trapped(choice []int32) (states []int32) {
	search := e.back.Search(func(s int) bool { return choice[s] == linsolve.Stop })
	search.Spread(func(s, pair int32) bool { return pair == choice[s] || e.Inside[pair] })
	for s, ends := range search.Reached {
		if !ends {
			states = append(states, int32(s))
		}
	}
	return states
}

// attract makes policy sure to reach the goals. A state keeps its action if that can lead to them, and otherwise takes a spare pair.
func (e *episodes) attract(goals []bool, policy []int32, spare func(pair int) bool) {
	search := e.back.Search(func(s int) bool { return goals[s] })
	var waiting []int32
	offer := make([]int32, len(policy)) // The lowest spare action met so far, counted from 1.
	follow := func(s, pair int32) bool {
		a := pair - s*int32(e.actions)
		if a != policy[s] && (offer[s] == 0 || a < offer[s]) && spare(int(pair)) {
			if offer[s] == 0 {
				waiting = append(waiting, s)
			}
			offer[s] = a + 1
		}
		return a == policy[s]
	}
	for search.Spread(follow); len(waiting) > 0; waiting = waiting[1:] {
		if s := waiting[0]; !search.Reached[s] {
			policy[s] = offer[s] - 1
			search.Reach(s)
			search.Spread(follow)
		}
	}
}
