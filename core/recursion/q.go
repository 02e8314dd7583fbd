package recursion

import (
	"math"
	"slices"

	"mdpbounds/core/ambiguity"
	"mdpbounds/core/internal/roundoff"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Q is an operator applied to some values, at each pair:
//
//	Q_t(s,a) = cost + D v_{t+1} + the most that nature can add, or on the lower side take away
type Q struct {
	Operator
	v      *Values
	side   Side
	future *product

	objective, rises    []float64
	ceilings            ceilings
	aimedAt, ceilingsAt int
	pairs               []int32
	// idle says that the next values are all 0.
	idle bool
	skipping
}

// Q returns the operator on values of the caller's own. Unlike a recursion's, they have not paid for
// the product, so an entry may be on the wrong side by Rounding times their size and its own.
func (o Operator) Q(v *Values, side Side) *Q { return o.newQ(v, side, true) }

func (o Operator) newQ(v *Values, side Side, full bool) *Q {
	q := &Q{Operator: o, v: v, side: side, future: o.newProduct(v, o.cost.ErrorOf, full), ceilingsAt: -1}
	// A set's allowance covers only a product that is taken afresh.
	q.future.fresh = o.nature != nil
	return q
}

// Q returns the table over pairs from which a recursion took these values.
func (v *Values) Q() *Q { return v.recursion.Q }

// forget says that the values have changed within a stage.
func (q *Q) forget() {
	q.future.forget()
	q.aimedAt, q.ceilingsAt = -1, -1
}

// set returns the current stage's set, aimed at pushing this Q to its side.
func (q *Q) set() ambiguity.Set {
	s, nature := q.schedule, q.nature
	set := nature.Set()
	if nature.aimedBy != q || q.aimedAt != s.Stage {
		nature.aimedBy, q.aimedAt, q.objective = q, s.Stage, mdp.Resize(q.objective, len(q.v.Next))
		vec.Scale(q.objective, float64(q.side)*s.model.Discount, q.v.Next)
		set.Aim(q.objective, float64(q.side)*q.costWeight())
	}
	return set
}

func (q *Q) costWeight() float64 {
	if q.ownCosts && q.nature.ChargesSteps() {
		return 1
	}
	return 0
}

// stepwise says that each step has a cost of its own, whose mean nature changes.
func (q *Q) stepwise() bool { return q.nature != nil && q.costWeight() > 0 && q.nature.CostsByNext() }

// risesOf returns how far nature can push each of q.pairs.
func (q *Q) risesOf() []float64 {
	q.rises = mdp.Resize(q.rises, len(q.pairs))
	if len(q.pairs) > 0 {
		q.set().Rises(q.rises, q.pairs)
	}
	return q.rises
}

// Rises sets dst to how far nature can push the entries of some pairs. The values may have changed since the last call.
func (q *Q) Rises(dst []float64, pairs []int32) {
	q.forget()
	q.set().Rises(dst, pairs)
}

// Rise returns how far nature can push one entry.
func (q *Q) Rise(pair int) float64 { return q.set().Rise(pair) }

// Table returns every entry.
func (q *Q) Table() Table {
	return q.schedule.Table(func(dst []float64, from, to int) { q.fill(dst, from, to) })
}

func (q *Q) fill(dst []float64, from, to int) {
	first := from * q.schedule.model.Actions
	q.future.all().AddTo(dst, q.cost.Step(from, to), first)
	if q.nature == nil && q.v.Finite() {
		return
	}
	q.pairs = q.pairs[:0]
	for k, x := range dst {
		if !math.IsNaN(x) && q.reachesInfinity(first+k) {
			dst[k] = float64(q.side) * infinity
		} else if !math.IsNaN(x) && q.nature != nil {
			q.pairs = append(q.pairs, int32(first+k))
		}
	}
	for k, rise := range q.risesOf() {
		dst[int(q.pairs[k])-first] += float64(q.side) * rise
	}
}

// at returns one entry, given its cost.
func (q *Q) at(pair int, cost float64) float64 {
	if q.reachesInfinity(pair) {
		return float64(q.side) * infinity
	}
	value := cost + q.future.all().At(pair)
	if q.nature != nil {
		value += float64(q.side) * q.set().Rise(pair)
	}
	return value
}

// anyInReach says whether a pair can lead to a state that passes a test. somewhere says whether any state does.
func (q *Q) anyInReach(pair int, test func(state int32) bool, somewhere bool) bool {
	if q.nature != nil {
		states, anywhere := q.nature.Set().Reach(pair)
		return (anywhere && somewhere) || slices.ContainsFunc(states, test)
	}
	states, chances := q.stage().P.Row(pair)
	for k, state := range states {
		if chances[k] > 0 && test(state) {
			return true
		}
	}
	return false
}

func (q *Q) reachesInfinity(pair int) bool {
	return !q.v.Finite() && q.anyInReach(pair, func(state int32) bool { return q.v.unbounded[state] }, true)
}

// follow sets dst to the mean under a policy, for the states from from on.
func (q *Q) follow(dst []float64, from int, policy *Policy) {
	actions, to := q.schedule.model.Actions, from+len(dst)
	if policy.Actions == nil {
		q.entries = mdp.Resize(q.entries, len(dst)*actions)
		q.fill(q.entries, from, to)
		for state := from; state < to; state++ {
			dst[state-from] = q.mix(policy, state, func(pair int) float64 { return q.entries[pair-from*actions] })
		}
		return
	}
	if q.future.along(dst, q.cost.Step(from, to), policy.Actions, from); q.nature != nil {
		q.pairs = mdp.Resize(q.pairs, len(dst))
		for k, a := range policy.Actions[from:to] {
			q.pairs[k] = int32((from+k)*actions) + a
		}
		vec.AddScaled(dst, float64(q.side), q.risesAlong())
	}
}

// risesAlong is risesOf, where the product has just been taken along q.pairs.
func (q *Q) risesAlong() []float64 {
	follower, follows := q.set().(ambiguity.Follower)
	if !follows || q.future.policy == nil {
		return q.risesOf()
	}
	q.rises = mdp.Resize(q.rises, len(q.pairs))
	follower.RisesAlong(q.rises, q.pairs, q.future.policy.Packed())
	return q.rises
}

// mix returns the mean of some entries under a policy, past the rounding of its chances and their sum.
func (q *Q) mix(policy *Policy, state int, entry func(pair int) float64) (mean float64) {
	actions, size := q.schedule.model.Actions, 0.0
	if policy.Actions != nil {
		return entry(state*actions + int(policy.Actions[state]))
	}
	policy.Each(state, actions, func(pair int, chance float64) {
		term := chance * entry(pair)
		mean, size = mean+term, size+math.Abs(term)
	})
	if math.IsInf(mean, 0) {
		return mean
	}
	return mean + float64(q.side)*roundoff.Gamma(3*actions+8)*size
}

// outward moves the values of the states from from on past their rounding, and that of the next product.
func (q *Q) outward(values []float64, from int) {
	var scale []float64
	if base := q.cost.ErrorOf; base != nil {
		scale = base.Now[from:][:len(values)]
	}
	vec.Outward(values, scale, float64(q.side)*q.share)
}

// noise bounds what rounding, with the allowance for it, adds to a step that gives these values.
func (q *Q) noise(values []float64) float64 {
	size := vec.MaxAbs(values)
	if base := q.cost.ErrorOf; base != nil {
		size += vec.MaxAbs(base.Now)
	}
	if q.nature != nil {
		return natureNoise * q.share * size
	}
	return 2 * q.share * size
}

// natureNoise is the size of a step's rounding, in shares, when a set adds its own allowance.
const natureNoise = 16
