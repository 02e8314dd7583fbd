package witness

import (
	"slices"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// respond returns the model within the errors that, to first order, most widens the loss against a rival.
// With d the discounted visits to a pair, its row is extreme in the direction
//
//	d^π(s,a) V^π − d^rival(s,a) V^rival
//
// summed over the stages that share it.
func (x *search) respond(own, rival *trace) *mdp.Model {
	m := *x.model
	m.Stages, m.Terminal = nil, slices.Clone(m.Terminal)
	for s := range m.Terminal {
		m.Terminal[s] += x.errors.Terminal.On(own.last[s]-rival.last[s]).At(s, m.States)
	}
	for t := range x.errors.Stages {
		end := t + 1
		if len(x.errors.Stages) == 1 {
			end = m.Periods()
		}
		m.Stages = append(m.Stages, x.respondAt(t, end, own, rival))
	}
	return &m
}

// demand is how often the policy and the rival take a pair, over some stages.
type demand struct {
	pair       int
	own, rival float64
	// taken says that the policy would take it, if it came to that state.
	taken bool
}

// respondAt returns the stage that serves from stage first until end.
func (x *search) respondAt(first, end int, own, rival *trace) *mdp.Stage {
	m, errors, set := x.model, x.errors.At(first), x.errors.Set(first)
	pairs := len(errors.Model.Cost)
	var demands []demand
	for s := range m.States {
		for a := range m.Actions {
			d := demand{pair: s*m.Actions + a, taken: x.policy.Chance(first, s, a, m.Actions) > 0}
			for t := first; t < end; t++ {
				d.own, d.rival = d.own+own.takes(t, s, a, m.Actions), d.rival+rival.takes(t, s, a, m.Actions)
			}
			if errors.Model.Allows(d.pair) {
				demands = append(demands, d)
			}
		}
		x.progress.Spend(6 * m.Actions * (end - first))
	}

	rows, cost := mdp.Rows{Columns: m.States, RowOf: make([]int32, pairs)}, slices.Clone(errors.Model.Cost)
	skip := slices.Repeat([]bool{true}, pairs)
	aim := func(direction []float64, costWeight float64) {
		if !errors.ChargesSteps {
			costWeight = 0
		}
		set.Aim(direction, costWeight)
	}
	choose := func(pair int, side float64) {
		rows.RowOf[pair], skip[pair] = int32(max(0, len(rows.Offsets)-1)), false
		if shift := set.Extreme(pair, &rows); errors.ChargesSteps {
			cost[pair] += shift
		}
		cost[pair] += errors.Cost.On(side).At(pair, pairs)
		x.progress.Spend(200)
	}
	// The pairs that matter most get a direction of their own. The rest are made as bad, or as good, as can be.
	var worse, better []int
	var aimed []int32
	pool := func(d demand) {
		if d.own > d.rival || (d.own+d.rival == 0 && d.taken) {
			worse = append(worse, d.pair)
		} else {
			better = append(better, d.pair)
		}
	}
	for k, d := range demands {
		if mixed := d.own > 0 && d.rival > 0; d.own+d.rival > 0 && (mixed || end > first+1) && set.Moved(d.pair) > 0 {
			aimed = append(aimed, int32(k))
		} else {
			pool(d)
		}
	}
	vec.SortBy(aimed, func(k int32) float64 { return -(demands[k].own + demands[k].rival) }, x.progress)
	direction, everyState, work := make([]float64, m.States), vec.Counting(m.States), x.aims/len(x.errors.Stages)
	for _, k := range aimed {
		d, total := demands[k], demands[k].own+demands[k].rival
		if work <= 0 {
			pool(d)
			continue
		}
		// The direction matters only where the pair can lead.
		reach, anywhere := set.Reach(d.pair)
		if anywhere {
			reach = everyState
		}
		for _, next := range reach {
			direction[next] = 0
		}
		for k, tr := range [...]*trace{own, rival} {
			tr.addValues(direction, reach, float64(1-2*k)*m.Discount/total, first, end, d.pair, m.Actions)
		}
		aim(direction, (d.own-d.rival)/total)
		choose(d.pair, d.own-d.rival)
		work -= (end - first + 2) * (len(reach) + 40)
		x.progress.Spend((end - first) * (len(reach) + 10))
	}
	for k, group := range [][]int{worse, better} {
		side, tr := float64(1-2*k), []*trace{own, rival}[k]
		vec.Scale(direction, side*m.Discount, tr.next[first])
		aim(direction, side)
		for _, pair := range group {
			choose(pair, side)
		}
	}
	matrix, fault := sparse.New(rows, sparse.Options{Normalize: true, Skip: skip}, x.progress)
	if fault != nil {
		panic("witness: nature chose a row that is not a law")
	}
	return mdp.NewStage(cost, matrix)
}
