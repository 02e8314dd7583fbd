package bounds

import (
	"math"

	"mdpbounds/core/abstraction"
	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// The four vectors that go through the true model's matrix in one pass.
const (
	laneValue = iota
	laneUpper
	laneLower
	laneAbsolute
)

// mismatch is the one-step error of Lemma 6.3, a block of states at a time:
//
//	Δ_t(s,a) = c_t(s,a) + D_t(V̂_{t+1}∘φ)(s,a) − Q̂_t(φ(s),a)
//	e(s)     = terminal(s) − terminal̂(φ(s))
//
// The theorems use only Q̂ ≥ V̂, with equality at π̂. So Q̂ is taken to be V̂
// wherever that could fail: at an action that π̂ may not use, at a near-tie, and
// where an iteration stopped early. They then hold for any V̂, however inexact.
type mismatch struct {
	*abstraction.Pair
	plan *plan
	pace *kernel.Pace
	// policy is π̂∘φ. It is nil for a plan that is not optimal, whose Q̂ is left as it is.
	policy []int32
	// candidates is C_t, or nil for all allowed actions.
	candidates *ActionSets

	lifted, zeros []float64
	next, means   []kernel.Quad
	block         block
}

// block is the states from to to at stage t. Its tables hold NaN at forbidden pairs.
type block struct {
	*mismatch
	t, from, to int
	stage       *mdp.Stage
	delta, qHat []float64
	// size is |Δ|, once sizes has been called.
	size, beta, masked []float64
	sized              bool
}

func newMismatch(pair *abstraction.Pair, approximate *plan, policy []int32, pace *kernel.Pace) *mismatch {
	states := pair.Truth.States
	m := &mismatch{Pair: pair, plan: approximate, policy: policy, pace: pace}
	m.lifted, m.zeros, m.next = make([]float64, states), make([]float64, states), make([]kernel.Quad, states)
	m.block.mismatch = m
	return m
}

// terminalError returns e.
func (m *mismatch) terminalError() []float64 {
	e := make([]float64, m.Truth.States)
	abstraction.Lift(m.Map, e, m.Approximate.Terminal)
	kernel.Subtract(e, m.Truth.Terminal, e)
	return e
}

// sweep takes D_t of V̂∘φ and of the three given vectors, which may be nil, and
// then visits each block of stage t. The visitor may overwrite those vectors.
func (m *mismatch) sweep(t int, upper, lower, absolute []float64, visit func(b *block)) {
	orZeros := func(v []float64) []float64 {
		if v == nil {
			return m.zeros
		}
		return v
	}
	b := &m.block
	b.t, b.stage = t, m.Truth.Stage(t)
	abstraction.Lift(m.Map, m.lifted, m.plan.next)
	kernel.Interleave(m.next, m.Truth.Discount, m.lifted, orZeros(upper), orZeros(lower), orZeros(absolute))
	m.means = mdp.Resize(m.means, b.stage.P.Distinct())
	b.stage.P.QuadMeans(m.means, m.next, m.pace)
	states := max(1, mdp.PairsPerBlock/b.stage.Actions)
	for b.from = 0; b.from < m.Truth.States; b.from = b.to {
		b.to = min(b.from+states, m.Truth.States)
		b.fill()
		visit(b)
		m.pace.Spend(4 * len(b.delta))
	}
}

// table returns the whole of Δ with no horizon.
func (m *mismatch) table() []float64 {
	delta := make([]float64, len(m.Truth.Stage(0).Cost))
	m.sweep(0, nil, nil, nil, func(b *block) { copy(delta[b.first():], b.delta) })
	return delta
}

func (b *block) first() int { return b.from * b.stage.Actions }

func (b *block) fill() {
	pairs := (b.to - b.from) * b.stage.Actions
	if pairs != len(b.delta) {
		b.delta, b.qHat, b.size = mdp.Resize(b.delta, pairs), mdp.Resize(b.qHat, pairs), mdp.Resize(b.size, pairs)
		b.beta, b.masked = mdp.Resize(b.beta, pairs), mdp.Resize(b.masked, pairs)
	}
	b.sized = false
	b.liftQ(b.qHat)
	b.anchorQ()
	b.future(laneValue).AddTo(b.delta, b.stage.Cost[b.first():b.first()+pairs], b.first())
	kernel.Subtract(b.delta, b.delta, b.qHat)
	if b.stage.Restricted() {
		kernel.MarkInfinite(b.delta)
	}
}

// liftQ sets q to Q̂∘φ on the block.
func (b *block) liftQ(q []float64) {
	actions, cost, run := b.stage.Actions, b.Approximate.Stage(b.t).Cost, 1
	if b.Map.IsIdentity() {
		run = b.to - b.from
	}
	for s := b.from; s < b.to; s += run {
		first := int(b.Map.Of[s]) * actions
		b.plan.future.AddTo(q[(s-b.from)*actions:][:run*actions], cost[first:first+run*actions], first)
	}
}

// anchorQ puts V̂ in place of Q̂ where the theorems need it.
func (b *block) anchorQ() {
	actions, value, cellOf, qHat := b.stage.Actions, b.plan.value, b.Map.Of[b.from:b.to], b.qHat
	if inexact := b.policy != nil && b.plan.accuracy > 0; inexact || b.Approximate.Stage(b.t).Restricted() {
		for k, cell := range cellOf {
			row := qHat[k*actions : (k+1)*actions]
			for a, q := range row {
				if q > math.MaxFloat64 || (inexact && q < value[cell]) {
					row[a] = value[cell]
				}
			}
		}
	}
	if b.policy != nil {
		for k, a := range b.policy[b.from:b.to] {
			qHat[k*actions+int(a)] = value[cellOf[k]]
		}
	}
}

func (b *block) future(lane int) kernel.RowMeans { return b.stage.P.GatherLane(b.means, lane) }

// plus returns table + D_t α_{t+1}, for the α in a lane. It is good until the next call.
func (b *block) plus(table []float64, lane int) []float64 {
	b.future(lane).AddTo(b.beta, table, b.first())
	return b.beta
}

// sizes returns |Δ|.
func (b *block) sizes() []float64 {
	if !b.sized {
		kernel.Abs(b.size, b.delta)
		b.sized = true
	}
	return b.size
}

// atPolicy sets dst to [Δ + D_t α_{t+1}](s, π̂(s)) on the block, for the α in a lane.
func (b *block) atPolicy(dst []float64, lane int) {
	actions, future, first, delta := b.stage.Actions, b.future(lane), b.first(), b.delta
	dst = dst[b.from:b.to]
	for k, a := range b.policy[b.from:b.to] {
		pair := k*actions + int(a)
		dst[k] = delta[pair] + future.At(first+pair)
	}
}

// amongCandidates returns the block's table with NaN outside C_t(s).
func (b *block) amongCandidates(table []float64, withPolicy bool) []float64 {
	return b.restrict(b.masked, table, b.from, withPolicy)
}

// restrict returns a table that starts at state from, with NaN outside C_t(s),
// or outside C_t(s) ∪ {π̂(s)}. Where that changes anything, it writes to dst.
func (m *mismatch) restrict(dst, table []float64, from int, withPolicy bool) []float64 {
	if m.candidates == nil {
		return table
	}
	kernel.Fill(dst, math.NaN())
	actions := m.Truth.Actions
	for first, s := 0, from; first < len(table); first, s = first+actions, s+1 {
		for _, a := range m.candidates.of(s) {
			dst[first+int(a)] = table[first+int(a)]
		}
		if withPolicy {
			dst[first+int(m.policy[s])] = table[first+int(m.policy[s])]
		}
	}
	return dst
}

// record copies the block's table into a result, if that keeps this stage.
func (b *block) record(result mdp.Staged[float64], table []float64) {
	if row := result.Row(b.t); row != nil {
		unmark(row[b.first():][:copy(row[b.first():], table)])
	}
}
