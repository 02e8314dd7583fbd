package mdp

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/roundoff"
	"mdpbounds/core/internal/sparse"
)

// CheckLaw checks that p is a distribution over count outcomes, and rescales it in place.
func CheckLaw(path string, p []float64, count int) error {
	if err := CheckLength(path, len(p), count); err != nil {
		return err
	}
	sum := 0.0
	for i, x := range p {
		if !(x >= 0 && x <= math.MaxFloat64) {
			return badProbability(At(path, i), x)
		}
		sum += x
	}
	if !(math.Abs(sum-1) <= sparse.SumTolerance) {
		return Invalid(path, "sums to %v, not 1. Divide it by its sum.", sum)
	}
	if !sumsToOne(p) {
		for i := range p {
			p[i] /= sum
		}
	}
	return nil
}

// sumsToOne says whether rescaling would bring a law no nearer. Such a law stays as it is, so a second check changes nothing.
func sumsToOne(p []float64) bool { return math.Abs(floats.Sum(p)-1) <= roundoff.Gamma(2*len(p)) }

func badProbability(path string, p float64) error {
	return Invalid(path, "is %v, which is not a probability. Give a number from 0 to 1.", p)
}

// NewTransitions makes the matrix that rows describe, taking over their slices.
// It must have a row for each pair. With actions 0 it is a chain, with a row for each state.
func NewTransitions(path string, rows Rows, actions int, options RowOptions, progress *Progress) (*Matrix, error) {
	if err := checkRowCount(path, &rows, actions); err != nil {
		return nil, err
	}
	matrix, fault := sparse.New(rows, options, progress)
	if fault != nil {
		return nil, explain(path, fault, &rows, actions)
	}
	return matrix, nil
}

// CheckRows refuses rows that are badly laid out, or are not one for each pair. It does not read their entries.
func CheckRows(path string, rows *Rows, actions int) error {
	if err := checkRowCount(path, rows, actions); err != nil {
		return err
	}
	if fault := rows.CheckLayout(); fault != nil {
		return explain(path, fault, rows, actions)
	}
	return nil
}

func checkRowCount(path string, rows *Rows, actions int) error {
	if rows.Columns < 1 || (rows.Offsets == nil && len(rows.Values)%rows.Columns != 0) {
		return Invalid(path, "has %d numbers, which are not whole rows of %d.", len(rows.Values), rows.Columns)
	}
	if want := rows.Columns * max(1, actions); rows.Count() != want {
		return Invalid(path, "has %d rows, but needs %d: one for each state and action.", rows.Count(), want)
	}
	return nil
}

func explain(path string, fault *sparse.Fault, rows *Rows, actions int) error {
	row := At(path, fault.Row)
	if actions > 0 {
		row = At(path, fault.Row/actions, fault.Row%actions)
	}
	switch fault.Kind {
	case sparse.UnequalLengths:
		return Invalid(path+".indices", "has %d entries, but data has %v. Give one index for each number.", fault.At, fault.Value)
	case sparse.BadOffset:
		return Invalid(At(path+".indptr", fault.At), "is %v. indptr must start at 0, never decrease, and end at the length of data, %d.", fault.Value, len(rows.Values))
	case sparse.BadRowOf:
		return Invalid(At(path+".rowOf", fault.At), "is %v, but the stored rows are 0 to %d.", fault.Value, rows.Stored()-1)
	case sparse.BadColumn:
		return Invalid(row, "leads to state %v (at indices[%d]), but the states are 0 to %d. Number states from 0.", fault.Value, fault.At, rows.Columns-1)
	case sparse.BadProbability:
		return badProbability(At(row, fault.At), fault.Value)
	}
	switch {
	case fault.Value == 0 && actions > 0:
		return Invalid(row, "sums to 0, not 1. Give it a next state, forbid the action with a null cost or reward, or list the state in endings.")
	case actions > 0:
		return Invalid(row, "sums to %v, not 1. Correct the row, or set normalize: true in the model to rescale every row.", fault.Value)
	}
	return Invalid(row, "sums to %v, not 1. Divide the row by its sum.", fault.Value)
}

// Expectation returns the mean of v under law. v may be infinite where law is 0.
func Expectation(law, v []float64) (mean float64) {
	for x, p := range law {
		if p > 0 {
			mean += float64(p * v[x])
		}
	}
	return mean
}
