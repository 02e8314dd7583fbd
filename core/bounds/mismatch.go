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
	laneAbsolute // Holds −αᵃ, so that its maximum is a minimum like α⁻'s.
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

	// tied says that Q̂(·,π̂) differs from V̂ somewhere at this stage.
	tied bool

	lifted, zeros []float64
	next, means   []kernel.Quad
	steady        mdp.Steady
	block         block
}

// block is the states from to to at stage t. Its tables hold NaN at forbidden pairs.
type block struct {
	*mismatch
	t, from, to            int
	stage                  *mdp.Stage
	delta                  []float64
	beta, masked, recorded []float64
	// minima holds the last envelope, which is of Δ itself if whole is set.
	minima [][2]float64
	whole  bool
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
	b.t, b.stage, m.tied = t, m.Truth.Stage(t), kernel.MaxAbs(m.plan.surplus) > 0
	abstraction.Lift(m.Map, m.lifted, m.plan.next)
	upper, lower, absolute = orZeros(upper), orZeros(lower), orZeros(absolute)
	if shifts, reusable := m.steady.Shifts(b.stage.P, m.lifted, upper, lower, absolute); reusable {
		kernel.ShiftQuads(m.means, m.Truth.Discount, shifts)
	} else {
		kernel.Interleave(m.next, m.Truth.Discount, m.lifted, upper, lower, absolute)
		m.means = mdp.Resize(m.means, b.stage.P.Distinct())
		b.stage.P.QuadMeans(m.means, m.next, m.pace)
	}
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
	actions, pairs := b.stage.Actions, (b.to-b.from)*b.stage.Actions
	if pairs != len(b.delta) {
		b.delta, b.beta, b.masked = mdp.Resize(b.delta, pairs), mdp.Resize(b.beta, pairs), mdp.Resize(b.masked, pairs)
		b.minima = mdp.Resize(b.minima, b.to-b.from)
	}
	b.whole = false
	costHat, run := b.Approximate.Stage(b.t).Cost, actions
	if b.Map.IsIdentity() {
		run = pairs
	}
	for k := 0; k < pairs; k += run {
		first := b.first() + k
		firstHat := int(b.Map.Of[first/actions]) * actions
		kernel.Difference(b.delta[k:k+run], b.stage.Cost[first:first+run], b.future(laneValue), first, costHat[firstHat:firstHat+run], b.plan.future, firstHat)
	}
	b.anchor()
	if b.stage.Restricted() {
		kernel.MarkInfinite(b.delta)
	}
}

// anchor puts V̂ in place of Q̂ where the theorems need it.
func (b *block) anchor() {
	actions, hat, future := b.stage.Actions, b.Approximate.Stage(b.t), b.future(laneValue)
	anchored := func(s, a int) float64 {
		return b.stage.Cost[s*actions+a] + future.At(s*actions+a) - b.plan.value[b.Map.Of[s]]
	}
	if inexact := b.policy != nil && b.plan.accuracy > 0; inexact || hat.Restricted() {
		for s := b.from; s < b.to; s++ {
			row := b.delta[(s-b.from)*actions:][:actions]
			for a, cost := range hat.Cost[int(b.Map.Of[s])*actions:][:actions] {
				if cost > math.MaxFloat64 || (inexact && anchored(s, a) < row[a]) {
					row[a] = anchored(s, a)
				}
			}
		}
	}
	for s := b.from; s < b.to && b.tied; s++ {
		if a := int(b.policy[s]); b.plan.surplus[b.Map.Of[s]] != 0 {
			b.delta[(s-b.from)*actions+a] = anchored(s, a)
		}
	}
}

func (b *block) future(lane int) kernel.RowMeans { return b.stage.P.GatherLane(b.means, lane) }

// plus returns table + D_t α_{t+1}, for the α in a lane. It is good until the next call.
func (b *block) plus(table []float64, lane int) []float64 {
	b.future(lane).AddTo(b.beta, table, b.first())
	return b.beta
}

// envelope returns, for each state of the block, two minima over C_t(s), or over C_t(s) ∪ {π̂(s)}:
//
//	min of [Δ + D_t α⁻_{t+1}]      min of [−|Δ| − D_t αᵃ_{t+1}]
//
// They are found together, and with no candidates only once.
func (b *block) envelope(withPolicy bool) [][2]float64 {
	if !b.whole {
		kernel.Envelope(b.minima, b.amongCandidates(b.delta, withPolicy), b.future(laneLower), b.first())
		b.whole = b.candidates == nil
	}
	return b.minima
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
	if result.Keeps(b.t) {
		b.recorded = append(b.recorded[:0], table...)
		result.Put(b.t, b.first(), unmark(b.recorded))
	}
}
