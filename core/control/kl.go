package control

import (
	"math"
	"slices"

	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// Divergence is the KL divergence of two policies' laws of state-action paths:
//
//	Total = Σ_t Σ_s ρ_t(s) KL(π'_t(·|s) ‖ π_t(·|s))
type Divergence struct {
	Total   float64
	ByStage []float64
	// ByState holds each term of the sum, where that was asked for.
	ByState mdp.Staged[float64]
}

// PathKL returns the divergence of policy from reference over the first steps,
// both started from initial. The discount plays no part.
func PathKL(m *mdp.Model, policy, reference mdp.Policy, initial []float64, steps int, options mdp.Options) (*Divergence, error) {
	followed, err := newChances("policy", m, policy)
	if err != nil {
		return nil, err
	}
	compared, err := newChances("reference", m, reference)
	if err != nil {
		return nil, err
	}
	if err := mdp.CheckLaw("options.initial", initial, m.States); err != nil {
		return nil, err
	}
	if err := m.CheckSteps(steps); err != nil {
		return nil, err
	}
	return diverge(followed, compared, initial, steps, options.Details, options.Pace), nil
}

func diverge(policy, reference *chances, initial []float64, steps int, byState bool, pace *kernel.Pace) *Divergence {
	m := policy.model
	result := &Divergence{ByStage: make([]float64, steps)}
	if byState {
		result.ByState = mdp.NewStaged[float64](steps, m.States)
	}
	law, local, terms := slices.Clone(initial), make([]float64, m.States), make([]float64, m.States)
	forward, possible := flow{pace: pace}, support{policy: policy, flow: flow{pace: pace}, states: slices.Clone(initial)}
	for t := range steps {
		if t < max(policy.policy.Stages(), reference.policy.Stages(), len(m.Stages)) {
			rowKL(local, policy.at(t), reference.at(t), pace)
		}
		for s, kl := range local {
			switch {
			case kl < infinity:
				terms[s] = law[s] * kl
			case law[s] > 0 || possible.at(t)[s] > 0:
				terms[s] = infinity
			default:
				terms[s] = 0
			}
			result.ByStage[t] += terms[s]
		}
		result.ByState.Set(t, terms)
		result.Total += result.ByStage[t]
		forward.step(law, m.Stage(t).P, law, policy.at(t))
		pace.Report(float64(t+1) / float64(steps))
	}
	return result
}

// rowKL sets dst[s] to the divergence of row s of p from that of q.
func rowKL(dst, p, q []float64, pace *kernel.Pace) {
	actions := len(p) / len(dst)
	pace.Blocks(len(dst), 30*len(p), func(from, to int) {
		for s := from; s < to; s++ {
			sum := 0.0
			for pair := s * actions; pair < (s+1)*actions; pair++ {
				sum += excess(p[pair], q[pair])
			}
			if sum < 0 {
				sum = 0
			}
			dst[s] = sum
		}
	})
}

// excess is p log(p/q) − p + q. The last two cancel over a row, and take with them the rounding of its sums.
func excess(p, q float64) float64 {
	switch ratio := p / q; {
	case p == 0 || p == q:
		return q - p
	case ratio == infinity:
		return p * (math.Log(p) - math.Log(q))
	default:
		return p*math.Log(ratio) + (q - p)
	}
}

// support follows where a policy can be, however unlikely. A chance that
// underflows to 0 still makes an infinite divergence count.
type support struct {
	policy *chances
	flow
	time          int
	states, taken []float64
}

// at returns a vector that is positive where ρ_t is. t must not decrease.
func (u *support) at(t int) []float64 {
	for ; u.time < t; u.time++ {
		u.taken = append(u.taken[:0], u.policy.at(u.time)...)
		u.step(u.states, u.policy.model.Stage(u.time).P, indicate(u.states), indicate(u.taken))
	}
	return u.states
}

func indicate(chances []float64) []float64 {
	for i, p := range chances {
		if p > 0 {
			chances[i] = 1
		}
	}
	return chances
}
