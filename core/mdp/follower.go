package mdp

import "mdpbounds/core/kernel"

// Follower applies D along a policy that changes little from one step to the next.
//
// A policy's rows lie scattered through the matrix, and waiting for memory then
// takes several times as long as multiplying. So once the policy has steadied,
// they are copied together, and only the states that have changed since are
// looked up one by one. The results have the same bits either way.
type Follower struct {
	// Cost is c(s, π(s)), and Future is D v (s, π(s)), as of the last Apply.
	Cost, Future []float64
	// Brief says that too few steps will follow to be worth a copy of the rows.
	Brief bool

	dynamics *Dynamics
	stage    *Stage
	policy   []int32
	// packed has a row for each state, under the policy base. It is nil until the policy steadies.
	packed  *kernel.Matrix
	base    []int32
	changed []int32
	// lookups counts the rows looked up singly since packing.
	lookups int
	// steadyFor counts the steps since the policy last changed much.
	steadyFor int
}

// stepsBeforePacking is about how many products from packed rows repay their packing.
const stepsBeforePacking = 5

// NewFollower returns a Follower.
func NewFollower(states int, discount float64, pace *kernel.Pace) *Follower {
	return &Follower{
		Cost: make([]float64, states), Future: make([]float64, states), dynamics: NewDynamics(discount, pace),
		policy: make([]int32, states), base: make([]int32, states), changed: make([]int32, 0, states),
	}
}

// ReuseProducts lets Apply reuse a product once v is Steady.
func (f *Follower) ReuseProducts() { f.dynamics.ReuseProducts() }

// Dynamics lends the Follower's own workspace, for use between its steps.
func (f *Follower) Dynamics() *Dynamics { return f.dynamics }

// Apply sets Cost and Future.
func (f *Follower) Apply(stage *Stage, v []float64, policy []int32) {
	states, d := len(policy), f.dynamics
	f.changed = kernel.Differing(f.changed, policy, f.policy)
	copy(f.policy, policy)
	if f.steadyFor++; stage != f.stage || 8*len(f.changed) > states {
		f.steadyFor = 0
	}
	if f.Brief || f.steadyFor < stepsBeforePacking {
		f.stage, f.packed, f.changed = stage, nil, f.changed[:0]
		for s, a := range policy {
			f.Cost[s] = stage.Cost[s*stage.Actions+int(a)]
		}
		rows := d.noRows(stage.P)
		rows.AddChosen(policy, stage.Actions)
		d.applyIn(stage.P, v, rows).Choose(f.Future, policy)
		return
	}
	for _, s := range f.changed {
		f.Cost[s] = stage.Cost[f.pair(int(s))]
	}
	f.changed = kernel.Differing(f.changed, policy, f.base)
	if f.lookups += len(f.changed); f.packed == nil || 2*f.lookups > states {
		f.pack()
	}
	d.Apply(f.packed, v).Copy(f.Future)
	for _, s := range f.changed {
		f.Future[s] = stage.P.Mean(f.pair(int(s)), d.discounted)
		d.pace.Spend(stage.P.Longest())
	}
}

// Packed returns a matrix whose row s is that of state s under the policy last applied,
// except at the states listed. It is nil while the policy is still changing.
func (f *Follower) Packed() (rows *kernel.Matrix, except []int32) { return f.packed, f.changed }

func (f *Follower) pair(s int) int { return s*f.stage.Actions + int(f.policy[s]) }

func (f *Follower) pack() {
	pairs := f.changed[:len(f.policy)]
	for s := range pairs {
		pairs[s] = int32(f.pair(s))
	}
	f.packed = f.stage.P.SelectPacked(pairs, f.dynamics.pace)
	f.changed, f.lookups = f.changed[:0], 0
	copy(f.base, f.policy)
}
