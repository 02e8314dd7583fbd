package mdp

import (
	"cmp"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Sampling says which paths to draw.
type Sampling struct {
	// Initial is the law of the first state.
	Initial     []float64
	Runs, Steps int
	Seed        uint64
}

// Paths has a row for each run, in cost terms. A row of States is one longer than the others.
type Paths struct {
	States, Actions Staged[int32]
	Costs           Staged[float64]
	// Totals is each run's discounted cost. A run that reaches the horizon pays the terminal cost.
	Totals []float64
}

// Simulate draws sample paths of a policy. Each run has its own random numbers
// and uses two a step, so runs do not depend on how many there are, and two
// policies simulated from one seed meet the same luck.
func Simulate(m *Model, policy Policy, sampling Sampling, progress *Progress) (*Paths, error) {
	if err := policy.Check("policy", m); err != nil {
		return nil, err
	}
	if err := CheckLaw("options.initial", sampling.Initial, m.States); err != nil {
		return nil, err
	}
	runs, steps := sampling.Runs, sampling.Steps
	if err := cmp.Or(checkCount("options.runs", runs), checkCount("options.steps", steps), m.CheckSteps(steps)); err != nil {
		return nil, err
	}
	paths := &Paths{NewStaged[int32](runs, steps+1), NewStaged[int32](runs, steps), NewStaged[float64](runs, steps), make([]float64, runs)}
	dice := dice{sums: map[*float64][]float64{}, progress: progress}
	for run := range runs {
		dice.source = Stream(sampling.Seed, run)
		states, actions, costs := paths.States.Row(run), paths.Actions.Row(run), paths.Costs.Row(run)
		s, total, weight := dice.draw(sampling.Initial), 0.0, 1.0
		for t := range steps {
			var a int
			if policy.Actions != nil {
				a = int(AtStage(policy.Actions, t)[s])
				dice.source.Uint64()
			} else {
				a = dice.draw(AtStage(policy.Probabilities, t)[s*m.Actions : (s+1)*m.Actions])
			}
			stage, pair := m.Stage(t), s*m.Actions+a
			columns, probabilities := stage.P.Row(pair)
			next := int(columns[dice.draw(probabilities)])
			states[t], actions[t], costs[t] = int32(s), int32(a), stage.CostMet(pair, next)
			total += float64(weight * costs[t])
			s, weight = next, weight*m.Discount
			progress.Spend(150)
		}
		if steps == m.Horizon {
			total += float64(weight * m.Terminal[s])
		}
		states[steps], paths.Totals[run] = int32(s), total
		progress.Report(float64(run+1) / float64(runs))
	}
	return paths, nil
}

// CheckSteps refuses a path that would run past the horizon.
func (m *Model) CheckSteps(steps int) error {
	if m.Horizon > 0 && steps > m.Horizon {
		return Invalid("options.steps", "is %d, but the horizon is %d. Leave it out, or give fewer.", steps, m.Horizon)
	}
	return nil
}

// longestScan is the length above which a law is searched by its running sums.
const longestScan = 48

// dice draws outcomes by inverting a law's distribution function.
type dice struct {
	source rand.PCG
	// sums holds the running sums of the long laws, each under the place where it is stored.
	sums     map[*float64][]float64
	progress *Progress
}

// draw never returns an outcome of probability 0, even where the law sums to a little under 1.
func (d *dice) draw(law []float64) int {
	if len(law) > longestScan {
		return DrawFromSums(&d.source, d.runningSums(law))
	}
	last, level := 0, uniform(&d.source)
	for k, p := range law {
		if p > 0 {
			if last, level = k, level-p; level <= 0 {
				break
			}
		}
	}
	return last
}

func (d *dice) runningSums(law []float64) []float64 {
	sums := d.sums[&law[0]]
	if sums == nil {
		sums = floats.CumSum(make([]float64, len(law)), law)
		d.sums[&law[0]] = sums
		d.progress.Spend(3 * len(sums))
	}
	return sums
}
