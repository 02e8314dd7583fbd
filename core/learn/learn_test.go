package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"mdpbounds/core/bounds"
	"mdpbounds/core/mdp"
)

func draw(random *rand.Rand, law []float64) int {
	u := random.Float64()
	for s, chance := range law {
		if u -= chance; u < 0 {
			return s
		}
	}
	return len(law) - 1
}

// system is a true model whose rewards lie from 0 to 1.
type system struct {
	states, actions int
	rows            [][]float64
	pay             func(random *rand.Rand, next int) float64
	meanPay         func(next int) float64
}

func (sys system) data(steps Steps) Data {
	return Data{Spec: mdp.Spec{States: sys.states, Actions: sys.actions, Discount: 0.9, Reward: true}, Steps: &steps, Range: []float64{0, 1}}
}

func (s *Steps) add(state, action, next int, reward float64) {
	s.State, s.Action, s.Next = append(s.State, int32(state)), append(s.Action, int32(action)), append(s.Next, int32(next))
	s.Mean = append(s.Mean, reward)
}

// strain returns how much of its limit a pair's largest true error takes up. Above 1, the estimate has missed.
func (sys system) strain(e *Estimate, pair int) float64 {
	stage := e.Model.Stage(0)
	columns, probabilities := stage.P.Row(pair)
	var divergence, moved, cost float64
	for k, s := range columns {
		if mass := probabilities[k]; mass > 0 {
			divergence, moved = divergence+mass*math.Log(mass/sys.rows[pair][s]), moved+max(0, mass-sys.rows[pair][s])
		}
	}
	for next, chance := range sys.rows[pair] {
		cost -= chance * sys.meanPay(next)
	}
	strain := 0.0
	if !math.IsInf(e.Radius[pair], 1) {
		strain = divergence / max(e.Radius[pair], 1e-12)
	}
	if wrong := cost - stage.Cost[pair]; wrong > 1e-12 {
		strain = max(strain, wrong/e.CostHigh[pair])
	} else if wrong < -1e-12 {
		strain = max(strain, wrong/e.CostLow[pair])
	}
	if e.Variation != nil {
		strain = max(strain, moved/e.Variation[pair])
	}
	return strain
}

// The logger follows one trajectory, favours the action whose estimate is most strained, and stops
// as soon as one misses. So the counts are random, and as unkind as a log can make them.
func TestConfidenceHoldsForAdaptiveLogsThatStopAtWill(t *testing.T) {
	const runs, steps, confidence = 100, 300, 0.7
	coin := func(chance float64) func(*rand.Rand, int) float64 {
		return func(random *rand.Rand, _ int) float64 { return float64(draw(random, []float64{1 - chance, chance})) }
	}
	for name, sys := range map[string]system{
		"noisy":         {states: 2, actions: 1, pay: func(r *rand.Rand, _ int) float64 { return r.Float64() }, meanPay: func(int) float64 { return 0.5 }},
		"coin":          {states: 2, actions: 2, pay: coin(0.3), meanPay: func(int) float64 { return 0.3 }},
		"jackpot":       {states: 1, actions: 2, pay: coin(0.02), meanPay: func(int) float64 { return 0.02 }},
		"by next state": {states: 6, actions: 1, pay: func(_ *rand.Rand, next int) float64 { return float64(next) / 5 }, meanPay: func(next int) float64 { return float64(next) / 5 }},
	} {
		misses, nearMisses := 0, 0
		for run := range runs {
			random := rand.New(rand.NewPCG(uint64(run), 1))
			sys.rows = make([][]float64, sys.states*sys.actions)
			for pair := range sys.rows {
				sys.rows[pair] = make([]float64, sys.states)
				for range 12 {
					sys.rows[pair][random.IntN(sys.states)] += 1.0 / 12
				}
			}
			var log Steps
			s, worst, strains := 0, 0.0, make([]float64, len(sys.rows))
			for step := 0; step < steps && worst <= 1; step++ {
				a := random.IntN(sys.actions)
				if other := random.IntN(sys.actions); strains[s*sys.actions+other] > strains[s*sys.actions+a] {
					a = other
				}
				next := draw(random, sys.rows[s*sys.actions+a])
				log.add(s, a, next, sys.pay(random, next))
				if s = next; step%3 == 0 {
					e, err := Learn(sys.data(log), Options{Confidence: confidence})
					if err != nil {
						t.Fatal(err)
					}
					for pair := range strains {
						strains[pair] = sys.strain(e, pair)
					}
					worst = max(worst, slices.Max(strains))
				}
			}
			if worst > 1 {
				misses++
			}
			if worst > 1.0/3 {
				nearMisses++
			}
		}
		// A third of each limit must fail the same check, or the check shows nothing.
		if allowed := int(runs * (1 - confidence)); misses > allowed || nearMisses <= allowed {
			t.Errorf("%s: %d of %d runs missed, and %d missed a third of the limits", name, misses, runs, nearMisses)
		}
	}
}

// For a coin the chance of ever missing can be summed exactly.
func TestACoinIsCoveredAtAllTimes(t *testing.T) {
	const risk, tosses = 0.1, 800
	term := func(share, chance float64) float64 { return share * math.Log(max(share, 1e-300)/chance) }
	for name, misses := range map[string]func(n, k, heads float64) bool{
		"total variation": func(n, k, heads float64) bool { return math.Abs(k/n-heads) > variationRadius(n, 2, 2, risk) },
		"likelihood": func(n, k, heads float64) bool {
			seen, inverses := 2.0, 1/k+1/(n-k)
			if k == 0 || k == n {
				seen, inverses = 1, 1/n
			}
			return term(k/n, heads)+term(1-k/n, 1-heads) > likelihoodRadius(sharedLikelihoodRadius(n, seen, 2, risk), n, inverses)
		},
		"mean": func(n, k, heads float64) bool {
			below, above := payoffs{n, k / n, k * (1 - k/n), math.Floor(k / n), math.Ceil(k / n)}.meanError(0, 1, risk)
			return heads < k/n+below || heads > k/n+above
		},
	} {
		most := 0.0
		for _, heads := range []float64{0.5, 0.3, 0.005} {
			inside, escaped := make([]float64, tosses+1), 0.0
			inside[0] = 1
			for n := 1; n <= tosses; n++ {
				for k := n; k >= 0; k-- {
					if inside[k] *= 1 - heads; k > 0 {
						inside[k] += heads * inside[k-1]
					}
					if inside[k] > 0 && misses(float64(n), float64(k), heads) {
						escaped, inside[k] = escaped+inside[k], 0
					}
				}
			}
			most = max(most, escaped)
		}
		if most > risk || most < risk/20 {
			t.Errorf("%s: a coin escapes with chance %v", name, most)
		}
	}
}

func TestLikelihoodRadiusIsJustAboveItsFormula(t *testing.T) {
	const possible, risk = 30, 1e-3
	for _, counts := range [][]float64{{1}, {1, 1, 1}, {5000}, {1573, 827}, {102, 1474, 824, 1}} {
		var n, inverses float64
		for _, count := range counts {
			n, inverses = n+count, inverses+1/count
		}
		k := float64(len(counts))
		want := logGamma(n+k/2) - logGamma(k/2) + math.Log(k*(k+1)/risk) + logChoose(possible, k)
		for _, count := range counts {
			want += count*math.Log(count/n) - logGamma(count+0.5) + logGamma(0.5)
		}
		if got := n * likelihoodRadius(sharedLikelihoodRadius(n, k, possible, risk), n, inverses); got < want || got > want+0.05 {
			t.Errorf("%v: n·δ is %v, not %v", counts, got, want)
		}
	}
}

func TestVariationRadiusIsNeverAboveWeissmansWithAUnionOverTime(t *testing.T) {
	for states := 2.0; states < 3000; states += math.Ceil(states / 8) {
		for _, failure := range []float64{0.5, 0.05, 1e-9} {
			risk := failure / states
			for n := 1.0; n < 1e12; n = math.Ceil(1.1 * n) {
				classic := min(1, math.Sqrt((states*math.Ln2+math.Log(n*(n+1)/risk))/(2*n)))
				if radius := variationRadius(n, states, states, risk); radius > classic {
					t.Fatalf("%v states, n = %v, risk %v: %v is above %v", states, n, risk, radius, classic)
				}
			}
		}
	}
}

func TestMeanErrorFollowsTheVariance(t *testing.T) {
	const n, risk = 1e6, 1e-4
	_, steady := payoffs{count: n}.meanError(-1, 1, risk)
	_, quiet := payoffs{n, 0, n * 1e-4, -0.05, 0.05}.meanError(-1, 1, risk)
	_, wild := payoffs{n, 0, n, -1, 1}.meanError(-1, 1, risk)
	if steady > 11/n || quiet > 0.08/math.Sqrt(n) || wild > 6/math.Sqrt(n) || wild < 4/math.Sqrt(n) {
		t.Errorf("the errors are %v, %v and %v", steady, quiet, wild)
	}
}

func TestWithoutDataOnlyTheRangeIsKnown(t *testing.T) {
	var steps Steps
	steps.add(0, 0, 1, 0.5)
	steps.add(1, 1, 0, 0.25)
	got, err := WithoutData(system{states: 2, actions: 2}.data(steps), bounds.Options{})
	// Rewards from 0 to 1, at discount 0.9, are worth from 0 to 10.
	if err != nil || max(math.Abs(got.Bound-10), math.Abs(got.Low), math.Abs(got.High-10)) > 1e-6 {
		t.Errorf("%+v, %v", got, err)
	}
}
