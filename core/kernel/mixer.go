package kernel

import "slices"

// Mixer builds a matrix whose rows are mixtures of other matrices' rows.
type Mixer struct {
	rows    Rows
	empty   []bool
	sum     []float64
	touched []int32
	pace    *Pace
}

// NewMixer starts a matrix with the given number of columns.
func NewMixer(columns int, pace *Pace) *Mixer {
	return &Mixer{rows: Rows{Columns: columns}, sum: make([]float64, columns), pace: pace}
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
		if mass := weight * probabilities[k]; mass > 0 {
			if x.sum[column] == 0 {
				x.touched = append(x.touched, column)
			}
			x.sum[column] += mass
		}
	}
	x.pace.Spend(6 * (len(columns) + 2))
}

// EndRow closes the mixture. One with nothing in it is a skipped row.
func (x *Mixer) EndRow() {
	if len(x.touched) > shortestRun {
		slices.Sort(x.touched)
	}
	for _, column := range x.touched {
		x.rows.Add(int(column), x.sum[column])
		x.sum[column] = 0
	}
	x.rows.EndRow()
	x.empty, x.touched = append(x.empty, len(x.touched) == 0), x.touched[:0]
}

// Matrix returns the mixtures, each scaled to sum to 1.
func (x *Mixer) Matrix() *Matrix {
	m, fault := New(x.rows, Options{Normalize: true, Skip: x.empty}, x.pace)
	need(fault == nil)
	return m
}
