package dp

import (
	"math"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// tieShare is how near the best an action must be to tie with it, as a share of the value.
const tieShare = 1e-12

// TieTolerance returns how far above best a value still ties with it.
func TieTolerance(best, unit float64) float64 {
	if size := math.Abs(best); size > unit {
		return tieShare * size
	}
	return tieShare * unit
}

// Bellman takes Bellman steps:
//
//	Value(s) = min over a of Q(s,a),   Q = c + D next
//
// Policy(s) is the lowest-numbered action that ties with the best.
//
// Only the states that runnersUp finds contested have all their rows multiplied. The results have the same bits either way.
type Bellman struct {
	Value  []float64
	Policy []int32
	// Surplus is Q(s, Policy(s)) − Value(s): 0, but for a near-tie.
	Surplus []float64
	// EveryRow asks Step to multiply all rows, so that Means is the whole of D next.
	EveryRow bool

	stage     *mdp.Stage
	runnersUp runnersUp
	// active lists the states whose every action was weighed in the last step, and future is D next at their pairs.
	active []int32
	future sparse.Product

	dynamics *Dynamics
	follower *PolicyOperator
	// restless says that the policy changes too much between steps to be worth a follower.
	restless bool
	unit     float64
}

// NewBellman returns a Bellman. unit is the model's Unit.
func NewBellman(states int, discount, unit float64, progress *mdp.Progress) *Bellman {
	return &Bellman{
		Value: make([]float64, states), Policy: make([]int32, states), Surplus: make([]float64, states),
		dynamics: NewDynamics(discount, progress), unit: unit,
	}
}

// Means returns D next, as of the last Step with EveryRow.
func (b *Bellman) Means() sparse.Product { return b.future }

// ReuseProducts lets Step reuse a product once the values are steady. It must come before the first step.
func (b *Bellman) ReuseProducts() { b.dynamics.ReuseProducts() }

// Step sets Value and Policy from the next values, which may be Value itself.
func (b *Bellman) Step(stage *mdp.Stage, next []float64) {
	doubt := 2 * tieShare * max(b.unit, stage.LargestCost()+vec.MaxAbs(next))
	b.minimize(stage, next, doubt)
	b.breakTies(doubt)
}

// minimize is Step where only equal values tie. It weighs every action
// of each state in which another might come within doubt of the best.
func (b *Bellman) minimize(stage *mdp.Stage, next []float64, doubt float64) {
	d, states := b.dynamics, len(next)
	known := b.runnersUp.move(stage, next, d.discount, !b.restless && !b.EveryRow, d.progress)
	// Value is about to change.
	b.stage, next = stage, b.runnersUp.previous
	// A full product is less work while most states stay contested, or where rows are shared.
	worthAll := func() bool {
		return 4*len(b.active)*stage.Actions > 3*states*(stage.Actions-1) || stage.P.Entries() <= 2*len(b.active)*stage.Actions+4*states
	}
	all := !known || b.EveryRow || worthAll()
	switch {
	case all:
		b.future = d.Apply(stage.P, next)
		b.future.AddChosen(b.Value, stage.Cost, b.Policy)
	case b.restless:
		rows := d.noRows(stage.P)
		rows.AddChosen(b.Policy, stage.Actions)
		d.applyIn(stage.P, next, rows).AddChosen(b.Value, stage.Cost, b.Policy)
	default:
		b.policyOperator().Apply(stage, next, b.Policy)
		vec.Add(b.Value, b.follower.Cost, b.follower.Future)
	}
	switch b.active = b.runnersUp.contested(b.active, b.Value, doubt); {
	case all || len(b.active) == 0:
	case worthAll():
		b.future = d.Apply(stage.P, next)
	default:
		rows := d.noRows(stage.P)
		rows.AddStates(b.active, stage.Actions)
		b.future = d.applyIn(stage.P, next, rows)
	}
	d.progress.Blocks(len(b.active), 2*len(b.active)*stage.Actions, func(from, to int) {
		b.future.Minimize(b.Value, b.runnersUp.floor, b.Policy, stage.Cost, b.active[from:to])
	})
}

// gap returns how far a state's best action is known to beat every other.
func (b *Bellman) gap(s int32) float64 { return b.runnersUp.floor[s] - b.Value[s] }

func (b *Bellman) policyOperator() *PolicyOperator {
	if b.follower == nil {
		b.follower = NewPolicyOperator(len(b.Value), b.dynamics.discount, b.dynamics.progress)
		if b.dynamics.cache != nil {
			b.follower.ReuseProducts()
		}
	}
	return b.follower
}

// breakTies moves each state to the lowest action that ties. One that may have moved is weighed again next time.
func (b *Bellman) breakTies(doubt float64) {
	b.dynamics.progress.Blocks(len(b.active), len(b.active)*b.stage.Actions, func(from, to int) {
		for _, s := range b.active[from:to] {
			if b.Surplus[s] = 0; b.gap(s) > doubt || b.Policy[s] == 0 {
				continue
			}
			best, action := b.Value[s], int32(0)
			for limit := best + TieTolerance(best, b.unit); b.q(s, action) > limit; {
				action++
			}
			b.Policy[s], b.Surplus[s], b.runnersUp.floor[s] = action, b.q(s, action)-best, math.Inf(-1)
		}
	})
}

// q returns Q at an active state.
func (b *Bellman) q(s, action int32) float64 {
	pair := int(s)*b.stage.Actions + int(action)
	return b.stage.Cost[pair] + b.future.At(pair)
}
