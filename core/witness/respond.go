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
	each := func(tr *trace, t, pair int) float64 {
		return tr.visits[t][pair/m.Actions] * tr.policy.Chance(t, pair/m.Actions, pair%m.Actions, m.Actions)
	}
	var demands []demand
	for pair := range pairs {
		d := demand{pair: pair, taken: x.policy.Chance(first, pair/m.Actions, pair%m.Actions, m.Actions) > 0}
		for t := first; t < end; t++ {
			d.own, d.rival = d.own+each(own, t, pair), d.rival+each(rival, t, pair)
		}
		if x.progress.Spend(20 * (end - first)); errors.Model.Allows(pair) {
			demands = append(demands, d)
		}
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
	direction, work := make([]float64, m.States), x.aims/len(x.errors.Stages)
	for _, k := range aimed {
		d, total := demands[k], demands[k].own+demands[k].rival
		if work <= 0 {
			pool(d)
			continue
		}
		clear(direction)
		for t := first; t < end; t++ {
			vec.AddScaled(direction, m.Discount*each(own, t, d.pair)/total, own.next[t])
			vec.AddScaled(direction, -m.Discount*each(rival, t, d.pair)/total, rival.next[t])
		}
		aim(direction, (d.own-d.rival)/total)
		choose(d.pair, d.own-d.rival)
		work -= (end - first + 2) * (m.States + 40)
		x.progress.Spend((end - first) * m.States)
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
