package system

import (
	"mdpbounds/core/interval"
	"mdpbounds/core/mdp"
)

// Solution encloses a system's optimal values, in its own sense. Tables have the fine cells for each stage kept.
type Solution struct {
	Cells Cells
	// Value is within Accuracy of the optimal value at each cell's centre.
	Value    []float64
	Accuracy float64
	// Interval holds the optimal value at every state of the cell.
	Interval Sides
	// Policy is the action that seems best on the cell. ComputeBounds proves what it loses.
	Policy []int32
	// Mean holds the mean of the optimal value under the initial law.
	Mean     interval.Interval
	Rounding float64
}

const (
	// solvedWithin is the share of the value that a resolution is chosen to bring the sides within.
	solvedWithin = 1e-4
	// mostEntries is how many entries a table of a solution may have.
	mostEntries = 20_000_000
)

// Solve encloses the optimal values.
func Solve(s *System, options Options) (*Solution, error) {
	// A resolution that is chosen is held to far less by its budget.
	entries := float64(s.kept(options.Options))
	for k := range s.State {
		if options.Resolution == nil {
			entries *= fewestCells
		} else {
			entries *= float64(options.Resolution[k])
		}
	}
	if entries > mostEntries {
		return nil, mdp.TooLarge("options.keep", `would keep %v cells over the stages, and the limit is %d. Use keep: "first", or a lower resolution.`, entries, mostEntries)
	}
	var r *Solution
	err := s.enclose(s.Whole(), options, func(o *operator) (outcome, error) {
		count, kept := o.cells.Count(), s.kept(options.Options)
		r = &Solution{Cells: o.cells, Value: make([]float64, kept*count), Interval: newSides(kept * count), Policy: make([]int32, kept*count)}
		v, owners := o.optimum(), o.states.owners(o.cells)
		for t := s.Periods() - 1; t >= 0; t-- {
			if v.stage(nil); t < kept {
				r.record(t*count, v, owners)
			}
			o.progress.Report(1 - float64(t)/float64(s.Periods()))
		}
		r.Mean = s.InSense(v.meanOf(options.Initial))
		return outcome{width(r.Mean), solvedWithin * r.Mean.Magnitude(), v.sweeps, []Policy{{r.Cells, [][]int32{r.Policy[:count]}}}}, nil
	})
	return r, err
}

// record writes a stage, from entry first on.
func (r *Solution) record(first int, v *optimum, owners []int32) {
	for cell, owner := range owners {
		entry, planes := first+int(owner), &v.values.planes[cell]
		r.Interval.include(entry, v.system.InSense(planes.Range()))
		if v.states.inner(int(owner)) == cell {
			r.Value[entry], r.Policy[entry] = v.system.sign(planes.Mid), v.best[cell]
			r.Accuracy = greater(r.Accuracy, planes.Radius)
		}
		v.progress.Spend(60)
	}
	r.Rounding = max(r.Rounding, v.rounding)
}
