package mdp

import (
	"math"
	"slices"

	"mdpbounds/core/kernel"
)

// Dynamics is the lecture's operator D, with workspace that serves every stage.
type Dynamics struct {
	discount   float64
	pace       *kernel.Pace
	discounted []float64
	means      []float64
	rows       *kernel.RowSet
	rowsOf     *kernel.Matrix
	// steady, if not nil, lets Apply reuse its last product.
	steady *Steady
}

// NewDynamics returns D for a discount.
func NewDynamics(discount float64, pace *kernel.Pace) *Dynamics {
	return &Dynamics{discount: discount, pace: pace}
}

// Apply returns D v. The result is good until the next call.
func (d *Dynamics) Apply(p *kernel.Matrix, v []float64) kernel.RowMeans {
	d.prepare(p, v)
	if shifts, reusable := d.steady.Shifts(p, d.discounted); reusable {
		kernel.Shift(d.means, d.means, shifts[0])
		d.pace.Spend(len(d.means))
	} else {
		p.Means(d.means, d.discounted, d.pace)
	}
	return p.Gather(d.means)
}

// At returns D v, which is right only at the given pairs.
func (d *Dynamics) At(p *kernel.Matrix, v []float64, pairs []int32) kernel.RowMeans {
	rows := d.noRows(p)
	rows.AddChosen(pairs, 0)
	return d.applyIn(p, v, rows)
}

func (d *Dynamics) noRows(p *kernel.Matrix) *kernel.RowSet {
	if d.rowsOf != p {
		d.rows, d.rowsOf = p.NewRowSet(), p
	}
	d.rows.Clear()
	return d.rows
}

func (d *Dynamics) applyIn(p *kernel.Matrix, v []float64, rows *kernel.RowSet) kernel.RowMeans {
	d.prepare(p, v)
	d.steady.Forget()
	p.MeansIn(d.means, d.discounted, rows, d.pace)
	return p.Gather(d.means)
}

func (d *Dynamics) prepare(p *kernel.Matrix, v []float64) {
	d.discounted, d.means = Resize(d.discounted, len(v)), Resize(d.means, p.Distinct())
	kernel.Scale(d.discounted, d.discount, v)
}

// Resize returns workspace of length n, reusing space where it can.
func Resize[T any](space []T, n int) []T { return slices.Grow(space[:0], n)[:n] }

// Q sets q to the model operator, c + D v.
func (d *Dynamics) Q(q []float64, stage *Stage, v []float64) {
	means := d.Apply(stage.P, v)
	d.pace.Blocks(len(q), len(q), func(from, to int) { means.AddTo(q[from:to], stage.Cost[from:to], from) })
}

// Backup returns the lecture's two operators on v, in the model's sense like v itself:
//
//	model = c + D v      dynamics = D v
//
// At a forbidden pair the first is the infinite cost, and the second is 0.
func Backup(m *Model, t int, v []float64, pace *kernel.Pace) (model, dynamics []float64, err error) {
	if err = CheckLength("v", len(v), m.States); err != nil {
		return nil, nil, err
	}
	if err = CheckFinite("v", v); err != nil {
		return nil, nil, err
	}
	if err = m.checkStage(t); err != nil {
		return nil, nil, err
	}
	stage := m.Stage(t)
	model, dynamics = m.InSense(slices.Clone(stage.Cost)), make([]float64, len(stage.Cost))
	means := NewDynamics(m.Discount, pace).Apply(stage.P, v)
	for pair, cost := range model {
		if !math.IsInf(cost, 0) {
			dynamics[pair] = means.At(pair)
			model[pair] += dynamics[pair]
		}
	}
	return model, dynamics, nil
}

func (m *Model) checkStage(t int) error {
	if t < 0 || t >= m.Periods() {
		return Invalid("options.stage", "is %d, but the stages are 0 to %d.", t, m.Periods()-1)
	}
	return nil
}
