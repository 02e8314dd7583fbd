package dp

import (
	"cmp"
	"slices"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Dynamics is the lecture's operator D, with workspace that serves every stage.
type Dynamics struct {
	discount   float64
	progress   *mdp.Progress
	discounted []float64
	means      []float64
	rows       *sparse.RowSet
	rowsOf     *mdp.Matrix
	// cache, if not nil, lets Apply reuse its last product.
	cache *ProductCache
}

// NewDynamics returns D for a discount.
func NewDynamics(discount float64, progress *mdp.Progress) *Dynamics {
	return &Dynamics{discount: discount, progress: progress}
}

// ReuseProducts lets Apply reuse a product once v is steady.
func (d *Dynamics) ReuseProducts() { d.cache = &ProductCache{} }

// Apply returns D v. The result is good until the next call.
func (d *Dynamics) Apply(p *mdp.Matrix, v []float64) sparse.Product {
	d.prepare(p, v)
	if shifts, reusable := d.cache.Shifts(p, d.discounted); reusable {
		vec.Shift(d.means, d.means, shifts[0])
		d.progress.Spend(len(d.means))
	} else {
		p.MulVec(d.means, d.discounted, d.progress)
	}
	return p.Gather(d.means)
}

func (d *Dynamics) noRows(p *mdp.Matrix) *sparse.RowSet {
	if d.rowsOf != p {
		d.rows, d.rowsOf = p.NewRowSet(), p
	}
	d.rows.Clear()
	return d.rows
}

func (d *Dynamics) applyIn(p *mdp.Matrix, v []float64, rows *sparse.RowSet) sparse.Product {
	d.prepare(p, v)
	d.cache.Forget()
	p.MulVecRows(d.means, d.discounted, rows, d.progress)
	return p.Gather(d.means)
}

func (d *Dynamics) prepare(p *mdp.Matrix, v []float64) {
	d.means = mdp.Resize(d.means, p.Distinct())
	d.discounting(v)
}

func (d *Dynamics) discounting(v []float64) []float64 {
	d.discounted = mdp.Resize(d.discounted, len(v))
	vec.Scale(d.discounted, d.discount, v)
	return d.discounted
}

// Q sets q to the model operator, c + D v.
func (d *Dynamics) Q(q []float64, stage *mdp.Stage, v []float64) {
	means := d.Apply(stage.P, v)
	d.progress.Blocks(len(q), len(q), func(from, to int) { means.AddTo(q[from:to], stage.Cost[from:to], from) })
}

// RecordQ writes c + D v as stage t of a result, if that keeps it.
func (d *Dynamics) RecordQ(result mdp.Staged[float64], t int, stage *mdp.Stage, v []float64) {
	if !result.Keeps(t) {
		return
	}
	means, space := d.Apply(stage.P, v), make([]float64, min(vec.PairsPerBlock, len(stage.Cost)))
	for first := 0; first < len(stage.Cost); first += len(space) {
		q := space[:min(len(space), len(stage.Cost)-first)]
		means.AddTo(q, stage.Cost[first:][:len(q)], first)
		result.Put(t, first, q)
		d.progress.Spend(2 * len(q))
	}
}

// Backup returns the lecture's two operators on v, in the model's sense like v itself:
//
//	model = c + D v      dynamics = D v
//
// At a forbidden pair the first is the infinite cost, and the second is 0.
func Backup(m *mdp.Model, t int, v []float64, options mdp.Options) (model, dynamics mdp.Staged[float64], err error) {
	if err = cmp.Or(mdp.CheckLength("v", len(v), m.States), mdp.CheckFinite("v", v), m.CheckStage(t)); err != nil {
		return model, dynamics, err
	}
	stage, table := m.Stage(t), make([]float64, m.States*m.Actions)
	model, dynamics = m.NewValues(options, 1, len(table)), m.NewValues(options, 1, len(table))
	future := NewDynamics(m.Discount, options.Progress).Apply(stage.P, m.InSense(slices.Clone(v)))
	for pair := range table {
		if stage.Allows(pair) {
			table[pair] = future.At(pair)
		}
		options.Progress.Spend(4)
	}
	dynamics.Set(0, table)
	vec.Add(table, table, stage.Cost)
	model.Set(0, table)
	return model, dynamics, nil
}
