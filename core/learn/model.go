package learn

import (
	"math"
	"slices"

	"mdpbounds/core/mdp"
)

// model returns the empirical model. It takes over the known costs.
func (t *tally) model() (*mdp.Model, error) {
	spec, costs := t.Spec, t.Costs
	if costs == nil {
		costs = t.meanCosts()
	}
	spec.Normalize, spec.Stages = true, []mdp.StageSpec{{Costs: costs, Transitions: &mdp.Transitions{Path: "support", Rows: t.rows()}}}
	model, err := mdp.New(spec, t.progress)
	if err != nil || costs.ByNext == nil {
		return model, err
	}
	for pair, listed := range costs.Pairs {
		stage := model.Stage(0)
		if math.IsInf(listed, 1) {
			continue
		}
		if t.progress.Spend(100 + 4*len(costs.ByNext.Values)/len(costs.Pairs)); !stage.Allows(pair) || (t.support == nil && t.possible(pair) == t.States && math.IsInf(stage.CostSpan(pair), 1)) {
			return nil, mdp.Invalid(t.place(costs.Path, pair),
				"is null or infinite for only some next states, and data cannot show that those never follow. Give each next state a finite %s, or rule them out with a support.", t.sense())
		}
	}
	return model, nil
}

// rows holds each pair's counts. A pair that was never tried is spread evenly over all that it can reach.
func (t *tally) rows() mdp.Rows {
	type source struct{ counts, support, stays int32 }
	rows, written := mdp.Rows{Columns: t.States, RowOf: make([]int32, len(t.samples))}, map[source]int32{}
	rows.Reserve(len(t.samples), t.seen.Entries())
	for pair, n := range t.samples {
		if t.progress.Spend(30); n == 0 || t.Counts != nil && t.Counts.RowOf != nil {
			from := source{counts: t.seen.Name(pair), stays: -1}
			if s := pair / t.Actions; t.stays[s] {
				from.stays = int32(s)
			} else if n == 0 {
				from.support = t.support.Name(pair)
			}
			if stored, found := written[from]; found {
				rows.RowOf[pair] = stored
				continue
			}
			written[from] = int32(rows.Stored())
		}
		rows.RowOf[pair] = int32(rows.Stored())
		t.addRow(pair, &rows)
	}
	return rows
}

func (t *tally) addRow(pair int, rows *mdp.Rows) {
	switch s := pair / t.Actions; {
	case t.stays[s]:
		rows.Add(s, 1)
	case t.samples[pair] > 0:
		seen := t.seen.Row(pair)
		rows.AddAll(seen.Columns, seen.Probabilities)
	case t.support != nil:
		allowed := t.support.Row(pair).Columns
		rows.AddAll(allowed, slices.Repeat([]float64{1}, len(allowed)))
	default:
		for next := range t.States {
			rows.Add(next, 1)
		}
	}
	rows.EndRow()
}

// meanCosts takes the worst for a pair that was never tried, and forbids one that can lead nowhere.
func (t *tally) meanCosts() *mdp.Costs {
	means := make([]float64, len(t.paid))
	for pair, paid := range t.paid {
		switch {
		case t.possible(pair) == 0:
			means[pair] = math.Inf(1)
		case paid.count == 0:
			means[pair] = t.high
		default:
			means[pair] = paid.mean
		}
	}
	return &mdp.Costs{Path: "support", Pairs: (&mdp.Model{Reward: t.Reward}).InSense(means)}
}
