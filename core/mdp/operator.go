package mdp

import (
	"cmp"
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

// ReuseProducts lets Apply reuse a product once v is Steady.
func (d *Dynamics) ReuseProducts() { d.steady = &Steady{} }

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

// RecordQ writes c + D v as stage t of a result, if that keeps it.
func (d *Dynamics) RecordQ(result Staged[float64], t int, stage *Stage, v []float64) {
	if !result.Keeps(t) {
		return
	}
	means, space := d.Apply(stage.P, v), make([]float64, min(PairsPerBlock, len(stage.Cost)))
	for first := 0; first < len(stage.Cost); first += len(space) {
		q := space[:min(len(space), len(stage.Cost)-first)]
		means.AddTo(q, stage.Cost[first:][:len(q)], first)
		result.Put(t, first, q)
		d.pace.Spend(2 * len(q))
	}
}

// Backup returns the lecture's two operators on v, in the model's sense like v itself, which it takes over:
//
//	model = c + D v      dynamics = D v
//
// At a forbidden pair the first is the infinite cost, and the second is 0.
func Backup(m *Model, t int, v []float64, options Options) (model, dynamics Staged[float64], err error) {
	if err = cmp.Or(CheckLength("v", len(v), m.States), CheckFinite("v", v), m.checkStage(t)); err != nil {
		return model, dynamics, err
	}
	stage, pairs := m.Stage(t), m.States*m.Actions
	model, dynamics = m.NewValues(options, 1, pairs), m.NewValues(options, 1, pairs)
	means := NewDynamics(m.Discount, options.Pace).Apply(stage.P, m.InSense(v))
	var q, future []float64
	for first := 0; first < pairs; first += PairsPerBlock {
		q, future = q[:0], future[:0]
		for k, cost := range stage.Cost[first:min(first+PairsPerBlock, pairs)] {
			mean := 0.0
			if stage.Allows(first + k) {
				mean = means.At(first + k)
			}
			q, future = append(q, cost+mean), append(future, mean)
		}
		model.Put(0, first, q)
		dynamics.Put(0, first, future)
		options.Pace.Spend(4 * len(q))
	}
	return model, dynamics, nil
}

func (m *Model) checkStage(t int) error {
	if t < 0 || t >= m.Periods() {
		return Invalid("options.stage", "is %d, but the stages are 0 to %d.", t, m.Periods()-1)
	}
	return nil
}
