package sparse

import (
	"math"
	"slices"

	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/progress"
)

// Mixer gathers one mixture of rows.
type Mixer struct {
	sum      []float64
	touched  []int32
	progress *progress.Progress
	// terms counts the numbers in this mixture, and roundings is the most that any entry so far has had.
	terms, roundings int
}

// Mix returns the matrix whose row i is what fill adds for it, scaled to sum to 1.
// One with nothing in it is a skipped row. fill may be called twice for a row.
func Mix(count, columns int, progress *progress.Progress, fill func(x *Mixer, i int)) *Matrix {
	x, rows, empty := &Mixer{sum: make([]float64, columns), progress: progress}, Rows{Columns: columns}, make([]bool, count)
	rows.Reserve(count, x.expectedEntries(count, fill))
	for i := range count {
		fill(x, i)
		if len(x.touched) > shortestRun {
			slices.Sort(x.touched)
		}
		for _, column := range x.touched {
			rows.Add(int(column), x.sum[column])
		}
		rows.EndRow()
		empty[i] = x.discard() == 0
	}
	m, fault := New(rows, Options{Normalize: true, Skip: empty}, progress)
	Need(fault == nil)
	m.entryRoundings += x.roundings
	return m
}

// expectedEntries judges by a scattered sample of the rows, and adds an eighth.
func (x *Mixer) expectedEntries(count int, fill func(x *Mixer, i int)) int {
	const scatter, mostSamples, mostEntries = 2654435761, 1024, 1 << 26
	samples, entries := min(1+count/16, mostSamples), 0
	for k := range samples {
		fill(x, (k+1)*scatter%count)
		entries += x.discard()
	}
	return min(entries*count/samples*9/8, mostEntries)
}

// discard forgets the mixture, and returns its length.
func (x *Mixer) discard() int {
	length := len(x.touched)
	for _, column := range x.touched {
		x.sum[column] = 0
	}
	x.touched, x.terms = x.touched[:0], 0
	return length
}

// Add mixes in weight times row i of m. If relabel is not nil, column j counts as column relabel[j].
func (x *Mixer) Add(m *Matrix, i int, weight float64, relabel []int32) {
	if weight == 0 {
		return
	}
	columns, probabilities := m.Row(i)
	for k, column := range columns {
		if relabel != nil {
			column = relabel[column]
		}
		if probabilities[k] > 0 {
			// A step stays possible even if its chance underflows, since it may lead to a dead end.
			if x.sum[column] == 0 {
				x.touched, x.sum[column] = append(x.touched, column), math.SmallestNonzeroFloat64
			}
			x.sum[column] += weight * probabilities[k]
		}
	}
	// A column takes one term from each row, or with relabel any number. The weight may have been rescaled too.
	if x.terms++; relabel != nil {
		x.terms += len(columns)
	}
	x.roundings = max(x.roundings, 2*m.entryRoundings+m.sumRoundings+x.terms+1)
	x.progress.Spend(6 * (len(columns) + 2))
}
