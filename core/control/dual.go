package control

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/dp"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// dual is steering's concave function of a terminal cost g:
//
//	F(g) = μ·V_0 − ν·g      gradient ρ_T − ν
//
// where V is soft value iteration from V_T = g, with no other cost.
type dual struct {
	model          *mdp.Model
	reference      *policyTable
	source, target []float64
	progress       *mdp.Progress

	// These describe the point last moved to.
	g, gradient       []float64
	value             float64
	policy, marginals mdp.Staged[float64]

	// g is origin + offset, and value is F(g) − F(origin). The origin starts at 0.
	origin, offset []float64
	originLogs     mdp.Staged[float64]

	tail tail
	// work counts the passes over the model, in units of a product with the curvature.
	work float64

	dynamics *dp.Dynamics
	flow     *flow
	v        []float64
	// tilt is workspace over (t, s, a).
	tilt mdp.Staged[float64]
}

func newDual(m *mdp.Model, reference *policyTable, source, target []float64, progress *mdp.Progress) *dual {
	d := &dual{
		model: m, reference: reference, source: source, target: target, progress: progress,
		g: make([]float64, m.States), gradient: make([]float64, m.States),
		origin: make([]float64, m.States), offset: make([]float64, m.States),
		marginals: mdp.NewStaged[float64](m.Horizon+1, m.States),
		dynamics:  dp.NewDynamics(1, progress), flow: &flow{progress: progress},
		v: make([]float64, m.States), tail: newTail(target, progress),
	}
	d.policy, d.tilt = d.newTable(), d.newTable()
	d.marginals.Set(0, source)
	return d
}

// newTable returns a table over (t, s, a).
func (d *dual) newTable() mdp.Staged[float64] {
	return mdp.NewStaged[float64](d.model.Horizon, d.model.States*d.model.Actions)
}

// reached returns ρ_T.
func (d *dual) reached() []float64 { return d.marginals.Row(d.model.Horizon) }

// residual returns the L1 distance of ρ_T from ν.
func (d *dual) residual() float64 { return floats.Norm(d.gradient, 1) }

// moveTo goes to g, and forgets the origin.
func (d *dual) moveTo(g []float64) {
	clear(d.origin)
	d.originLogs.Data = nil
	d.move(g, 0, g)
}

// move sets the offset to from + length·direction, with one pass backward and one forward.
func (d *dual) move(from []float64, length float64, direction []float64) {
	vec.SumScaled(d.offset, from, length, direction)
	// A constant changes nothing but the rounding, which is least with ν·g = 0.
	vec.Shift(d.offset, d.offset, -vec.Dot(d.target, d.offset))
	vec.Add(d.g, d.origin, d.offset)
	d.work += 2
	copy(d.v, d.offset)
	for t := d.model.Horizon - 1; t >= 0; t-- {
		d.dynamics.Apply(d.model.Stage(t).P, d.v).Copy(d.policy.Row(t))
		softMin(d.v, d.policy.Row(t), d.logs(t), 1, d.progress)
	}
	d.value = vec.Dot(d.source, d.v) - vec.Dot(d.target, d.offset)
	for t := range d.model.Horizon {
		d.flow.step(d.marginals.Row(t+1), d.model.Stage(t).P, d.marginals.Row(t), d.policy.Row(t))
	}
	vec.Subtract(d.gradient, d.reached(), d.target)
}

// logs returns the log of the policy at the origin.
func (d *dual) logs(t int) []float64 {
	if d.originLogs.Data != nil {
		return d.originLogs.Row(t)
	}
	return d.reference.logs(t)
}

// moveOrigin makes the present policy the reference for later offsets, which changes F
// only by a constant. A small step then keeps its digits, however large g has grown.
func (d *dual) moveOrigin() {
	d.work++
	table := d.originLogs
	if table.Data == nil {
		table = d.newTable()
	}
	copy(d.v, d.offset)
	for t := d.model.Horizon - 1; t >= 0; t-- {
		q, logs := d.policy.Row(t), table.Row(t)
		d.dynamics.Apply(d.model.Stage(t).P, d.v).Copy(q)
		vec.Subtract(logs, d.logs(t), q)
		vec.Scale(q, -1, logs)
		vec.SoftMin(d.v, q, 1)
		for s, value := range d.v {
			for pair := s * d.model.Actions; pair < (s+1)*d.model.Actions; pair++ {
				logs[pair] += value
			}
		}
		d.progress.Spend(200 + 20*len(q))
	}
	copy(d.origin, d.g)
	clear(d.offset)
	d.originLogs, d.value = table, 0
}

// curve sets dst to H x, where H is minus the Hessian: how fast ρ_T falls as g moves along x.
//
//	x·H x = Σ_t Σ_s ρ_t(s) Var(the change of Q_t(s,·))
//
// That is so where the variance is taken under the policy. Here it is taken under weights.
func (d *dual) curve(dst, x []float64, weights mdp.Staged[float64]) {
	m := d.model
	d.work++
	copy(d.v, x)
	for t := m.Horizon - 1; t >= 0; t-- {
		d.dynamics.Apply(m.Stage(t).P, d.v).Center(d.v, d.tilt.Row(t), d.policy.Row(t), weights.Row(t), d.progress)
	}
	clear(dst)
	for t := range m.Horizon {
		d.flow.vary(dst, m.Stage(t).P, d.marginals.Row(t), d.policy.Row(t), d.tilt.Row(t))
	}
}

// productCost is about the multiply-adds that curve takes.
func (d *dual) productCost() float64 {
	return float64(d.model.Horizon) * float64(2*d.model.Stage(0).P.Entries()+10*d.policy.Width)
}

// rounding bounds the error of a backward pass from a terminal cost of size 1.
func (d *dual) rounding() float64 {
	worst := 0.0
	for _, stage := range d.model.Stages {
		worst = max(worst, stage.P.Rounding())
	}
	return 2*worst*float64(d.model.Horizon) + float64(d.model.States)*0x1p-52
}

// fit takes a step of IPF, g += log(ρ_T/ν), with floor added to both laws.
// Without the floor it raises F by at least KL(ν‖ρ_T), with or without noise.
func (d *dual) fit(floor float64) {
	// The gradient is free until the move sets it again.
	reached, wanted := d.gradient, d.v
	vec.Shift(reached, d.reached(), floor)
	vec.Shift(wanted, d.target, floor)
	d.tail.pool(reached)
	d.tail.pool(wanted)
	for s := range reached {
		d.v[s] = math.Log(reached[s] / wanted[s])
	}
	d.move(d.offset, 1, d.v)
}
