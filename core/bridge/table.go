package bridge

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Table is a reference of one step, with a row for each start and a column for each of Ends ends.
// It has one of Chances, Counts and Costs. K is in proportion to the counts, or to exp(−cost/Temperature).
type Table struct {
	Ends                   int
	Chances, Counts, Costs []float64
	// Temperature is 1 if left out.
	Temperature float64
}

func (t Table) prepare(problem Problem, progress *mdp.Progress) (*process, error) {
	path, logs, err := t.logWeights(progress)
	if err != nil {
		return nil, err
	}
	if problem.Horizon != 1 {
		return nil, mdp.Invalid("horizon", "is %d, but this table is one step from its rows to its columns. Leave it out.", problem.Horizon)
	}
	n, m, weights, deepest := len(logs)/t.Ends, t.Ends, make([]float64, t.Ends), 0.0
	for x := range n {
		row := logs[x*m:][:m]
		total := normalize(weights, row)
		switch {
		case t.Chances != nil && !(math.Abs(total) <= sparse.SumTolerance):
			return nil, mdp.Invalid(mdp.At(path, x), "sums to %v, not 1. Divide the row by its sum, or give the table as counts.", math.Exp(total))
		case total > logZero:
			vec.Shift(row, row, -total)
		case x < len(problem.Source) && problem.Source[x] != 0:
			return nil, mdp.Invalid(mdp.At(path, x), "leads nowhere, but the source has %v there. Give the row an entry, or the source none.", problem.Source[x])
		default:
			vec.Fill(row, -math.Log(float64(m)))
		}
		deepest = max(deepest, -leastAbove(row, logZero))
		progress.Spend(10 * m)
	}
	if deepest > largestExponent {
		return nil, mdp.Invalid("reference.temperature", "is too small to compute with at these costs. Give at least %v times as much, or Infinity for a cost that only forbids a move.", 1.01*deepest/largestExponent)
	}
	p, every := &process{starts: n, ends: m}, vec.Counting(m)
	p.row = func(_, x int, space []float64) ([]int32, []float64) {
		return every, space[:copy(space, logs[x*m:][:m])]
	}
	p.reach = func(rank []float64) []float64 {
		best := make([]float64, n)
		for x := range best {
			best[x] = greatestRank(rank, every, logs[x*m:][:m], logZero)
			progress.Spend(3 * m)
		}
		return best
	}
	p.anneal(deepest, func(softer float64) (step product) {
		soft := logs
		if softer > 1 {
			soft = floats.ScaleTo(make([]float64, len(logs)), 1/softer, logs)
		}
		step.add([]factor{&axisKernel{lines: 1, height: n, width: m, logs: soft, unordered: true}},
			[]factor{&axisKernel{lines: 1, height: m, width: n, logs: transposed(soft, m, progress), unordered: true}})
		return step
	})
	if t.Counts != nil {
		return p, shareTotals(problem.Source, problem.Target)
	}
	return p, nil
}

// logWeights checks the entries, and returns log K up to a constant in each row.
func (t Table) logWeights(progress *mdp.Progress) (path string, logs []float64, err error) {
	path, entries, temperature := "reference.transitions", t.Chances, cmp.Or(t.Temperature, 1)
	if t.Counts != nil {
		path, entries = "reference.counts", t.Counts
	} else if t.Costs != nil {
		path, entries = "reference.costs", t.Costs
	}
	if t.Ends < 1 || len(entries) == 0 || len(entries)%t.Ends != 0 || len(entries) != len(t.Chances)+len(t.Counts)+len(t.Costs) {
		return "", nil, mdp.Invalid("reference", "needs one table of chances, counts or costs, in whole rows of %d.", t.Ends)
	}
	if !(temperature >= 1/mdp.LargestInput && temperature <= mdp.LargestInput) {
		return "", nil, mdp.Invalid("reference.temperature", "is %v. Give a number from 1e-100 to 1e100.", temperature)
	}
	logs = make([]float64, len(entries))
	for k, x := range entries {
		switch progress.Spend(5); {
		case t.Costs == nil && !(x >= 0 && x <= mdp.LargestInput):
			return "", nil, mdp.Invalid(mdp.At(path, k/t.Ends, k%t.Ends), "is %v. Give a finite number, 0 or more.", x)
		case !(x >= -mdp.LargestInput):
			return "", nil, mdp.Invalid(mdp.At(path, k/t.Ends, k%t.Ends), "is %v. Give a number, or Infinity to forbid the move.", x)
		}
	}
	if t.Costs == nil {
		vec.Log(logs, entries)
	}
	for first := 0; first < len(t.Costs); first += t.Ends {
		// What a row's costs have in common changes nothing, but would cost digits.
		costs, row := t.Costs[first:][:t.Ends], logs[first:][:t.Ends]
		vec.Shift(row, costs, -min(floats.Min(costs), mdp.LargestInput))
		vec.Scale(row, -1/temperature, row)
	}
	return path, logs, nil
}

// shareTotals turns the totals of a table's rows and columns into laws, in place.
func shareTotals(rows, columns []float64) error {
	total, other := floats.Sum(rows), floats.Sum(columns)
	if math.Abs(total-other) > sparse.SumTolerance*math.Abs(total) {
		return mdp.Invalid("target", "sums to %v, but source sums to %v. Give totals that agree.", other, total)
	}
	if total > 0 {
		floats.Scale(1/total, rows)
		floats.Scale(1/total, columns)
	}
	return nil
}
