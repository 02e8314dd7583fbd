package dp

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/roundoff"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Precision says which fixed point FindFixedPoint seeks, and how closely.
type Precision struct {
	Discount float64
	// The error aimed at is Tolerance·max(Unit, ‖value‖∞).
	Tolerance, Unit float64
	// StepCost, at discount 1, is added to every pair but those inside a free end component.
	StepCost float64
	// ValuesOnly spares the work of telling which actions tie.
	ValuesOnly bool
}

// allowed returns the error aimed at, for values of the given size.
func (p Precision) allowed(size float64) float64 { return p.Tolerance * max(p.Unit, size) }

// FixedPoint is the solution of a model with no horizon.
type FixedPoint struct {
	// At discount 1, Value is −Inf wherever some policy has a chance to gain for
	// ever, and otherwise +Inf wherever no policy is sure to end.
	Value  []float64
	Policy []int32
	// Accuracy is a proved bound on the error of each finite Value, on the numbers given.
	Accuracy float64
}

const (
	// lastPlace is a unit in the last place of a number, as a share of it.
	lastPlace = 2 * roundoff.Unit
	// mostRefinements is enough for any discount at which they help: each gains 16 + log10(1−γ) digits.
	mostRefinements = 4
)

// FindFixedPoint solves v = min over a of [c + D v]. With a discount, it starts from start if that is not nil.
//
// Policy is greedy for Value. Unless the tolerance is looser than the default, or only values are
// asked for, Value is made accurate enough to tell which actions tie, whatever the start.
func FindFixedPoint(stage *mdp.Stage, precision Precision, start []float64, progress *mdp.Progress) FixedPoint {
	if precision.Discount == 1 {
		return solveEpisodes(stage, precision, progress)
	}
	return solveDiscounted(stage, precision, start, progress)
}

func solveDiscounted(stage *mdp.Stage, precision Precision, start []float64, progress *mdp.Progress) FixedPoint {
	search, value := newPolicySearch(stage.States(), precision, progress), make([]float64, stage.States())
	copy(value, start)
	accuracy := search.run(stage, value, start == nil, precision.allowed)
	for refinements := 0; ; refinements++ {
		if needed := search.greedy(stage, value, accuracy); accuracy > needed && refinements < mostRefinements {
			if refined, closer := search.refine(stage, value, needed); closer < accuracy/2 {
				value, accuracy = refined, closer
				continue
			}
			search.greedy(stage, value, accuracy)
		}
		pinAbsorbing(value, precision.Discount, stage.Actions, stage.Cost, func(pair int) bool { return !stage.Allows(pair) || stage.Stays(pair) })
		return FixedPoint{value, search.Policy, withModelError(accuracy, value, precision.Discount, stage.P.EntryError(), stage.Cost, stage.CostError)}
	}
}

// withModelError adds, to the accuracy of v on the numbers stored, its own last rounding and that of those numbers.
func withModelError(accuracy float64, v []float64, discount, entryError float64, cost, costError []float64) float64 {
	size := vec.MaxAbs(v)
	accuracy += 2 * lastPlace * size
	_, radius := vec.Midrange(v)
	radius += accuracy
	// c = V − γ P V at the pair that is taken.
	reach := (1-discount)*(size+accuracy) + 2*radius
	return roundoff.Above(accuracy + (entryError*radius+largestError(cost, costError, 2*reach))/(1-discount))
}

// largestError returns the largest error of a cost that can be within reach of 0. A dearer action is never taken.
func largestError(cost, costError []float64, reach float64) (largest float64) {
	for pair, bound := range costError {
		if bound > largest && cost[pair]-bound <= reach {
			largest = bound
		}
	}
	return largest
}

// pinAbsorbing gives each state whose pairs all stay its exact value, so that an end state shows 0 and not 1e-10.
func pinAbsorbing(value []float64, discount float64, actions int, cost []float64, stays func(pair int) bool) {
	for s := range value {
		pair, end := s*actions, (s+1)*actions
		for pair < end && stays(pair) {
			pair++
		}
		if pair == end {
			value[s] = slices.Min(cost[s*actions:end]) / (1 - discount)
		}
	}
}

// greedy sets Policy to what the tie rule picks for value, and returns the accuracy
// needed: the tolerance, or less where an error in value could make or break a tie.
func (x *policySearch) greedy(stage *mdp.Stage, value []float64, accuracy float64) (needed float64) {
	size := vec.MaxAbs(value)
	if needed = x.precision.allowed(size); stage.Actions == 1 || x.precision.ValuesOnly {
		return needed
	}
	doubt := 2*accuracy + 2*TieTolerance(size+2*accuracy, x.unit)
	x.minimize(stage, value, doubt)
	x.breakTies(doubt)
	for _, s := range x.active {
		tie := TieTolerance(x.Value[s], x.unit)
		if sharp := tie / 8; x.gap(s) <= doubt && sharp < min(accuracy, needed) && x.precision.Tolerance <= mdp.DefaultTolerance && x.hasRival(s, 2*accuracy+tie) {
			needed = sharp
		}
	}
	return needed
}

// hasRival says whether an action with another row than the policy's comes within doubt of the best.
func (x *policySearch) hasRival(s int32, doubt float64) bool {
	rowOf := x.stage.P.RowOf[int(s)*x.stage.Actions:][:x.stage.Actions]
	x.progress.Spend(6 * len(rowOf))
	for a, r := range rowOf {
		if r != rowOf[x.Policy[s]] && x.q(s, int32(a)) <= x.Value[s]+doubt {
			return true
		}
	}
	return false
}

// refine gets past rounding, which a discount near 1 magnifies. For any v,
//
//	V* − v  is the fixed point for the costs  c + D v − v
//
// and these small numbers are held far more finely than V* itself.
func (x *policySearch) refine(stage *mdp.Stage, value []float64, needed float64) (refined []float64, accuracy float64) {
	advantages, discount := make([]float64, len(stage.Cost)), x.precision.Discount
	rounding := stage.P.Advantages(advantages, stage.Cost, value, discount, mdp.Resize(x.dynamics.means, stage.P.Distinct()), x.progress)
	x.base, refined = value, make([]float64, len(value))
	accuracy = x.run(mdp.NewStage(advantages, stage.P), refined, false, func(float64) float64 { return needed / 2 })
	vec.Add(refined, refined, value)
	return refined, accuracy + rounding/(1-discount)
}

// evaluatePolicy is FindFixedPoint under a policy. One that takes most actions has a chain as large
// as the model, so it first tries plain steps on the model's own rows.
func evaluatePolicy(stage *mdp.Stage, policy mdp.Policy, precision Precision, progress *mdp.Progress) FixedPoint {
	var v []float64
	if discount := precision.Discount; discount < 1 && policy.Probabilities != nil && 2*floats.Count(func(chance float64) bool { return chance > 0 }, policy.Probabilities[0]) > len(stage.Cost) {
		follower, next := NewPolicyOperator(stage.States(), discount, progress), make([]float64, stage.States())
		v, follower.immutable = make([]float64, len(next)), true
		accuracy := iterate(v, discount, stage.P.Rounding()+mixtureRounding(stage), precision.allowed, progress, func() []float64 {
			copy(next, v)
			follower.Step(policy, stage, 0, next)
			return next
		}, func(_ enclosure, idle int) bool { centre(v); return idle < sweepsPerHalving })
		if accuracy <= precision.allowed(vec.MaxAbs(v)) {
			pinAbsorbing(v, discount, 1, follower.Cost, func(s int) bool { return policy.Stays(stage, 0, s) })
			return FixedPoint{Value: v, Accuracy: withModelError(accuracy, v, discount, stage.P.EntryError()+mixtureRounding(stage), follower.Cost, follower.CostError)}
		}
	}
	return FindFixedPoint(policy.Chain(stage, 0, progress), precision, v, progress)
}
