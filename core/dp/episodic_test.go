package dp

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mdpbounds/core/internal/graph"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// checkAttained evaluates the policy that was returned.
func checkAttained(t *testing.T, stage *mdp.Stage, fixed FixedPoint) {
	t.Helper()
	followed := solveStage(mdp.Policy{Actions: [][]int32{fixed.Policy}}.Chain(stage, 0, nil), 1, nil).Value
	vec.Subtract(followed, followed, fixed.Value)
	if loss := vec.MaxAbs(followed); !(loss <= 1e-8*max(1, vec.MaxAbs(fixed.Value))) {
		t.Errorf("the policy is %g from its values", loss)
	}
}

func TestEpisodesAgreeWithEveryPolicyInRationals(t *testing.T) {
	// At this discount a bounded total is right to 30 digits, and an unbounded one is vast.
	almostOne := new(big.Rat).Sub(rational(1), rational(0x1p-120))
	counts := map[float64]int{}
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 2))
		// No loop of these costs cancels, since their ratio is far from any simple fraction.
		stage := tinyStage(random, [][]float64{{0, 0, 1}, {0, 0, 0, -1}, {0, 0, 0, math.Pi, -1}}[seed%3])
		truth, fixed := exactOptimum(stage, almostOne), solveStage(stage, 1, nil)
		followed, components := exactValues(stage, fixed.Policy, almostOne), freeComponents(stage)
		for s, value := range fixed.Value {
			want, _ := truth[s].Float64()
			got, _ := followed[s].Float64()
			switch {
			case value != fixed.Value[components.Head[s]]:
				t.Errorf("seed %d: the values %v differ within a component", seed, fixed.Value)
			case math.IsInf(value, 0):
				// A chance to gain for ever counts for more than any risk of a dead end.
				gains := slices.ContainsFunc(truth, func(v *big.Rat) bool { return v.Cmp(rational(-1e15)) < 0 })
				if counts[value]++; (value > 0 && want < 1e15) || (value < 0 && !gains) {
					t.Errorf("seed %d, state %d: %v, want %v", seed, s, value, want)
				}
			case !(exactError([]float64{value}, truth[s:]) <= fixed.Accuracy+1e-25 && fixed.Accuracy < 1e-9 && math.Abs(got-want) < 1e-9):
				t.Errorf("seed %d, state %d: %v within %g, want %v. The policy gets %v", seed, s, value, fixed.Accuracy, want, got)
			}
		}
	}
	if counts[math.Inf(1)] < 100 || counts[math.Inf(-1)] < 100 {
		t.Errorf("infinite values: %v", counts)
	}
}

// rareExitStage has a hub and two arms, each step of which may fall back to the hub. A quarter of the tries take
// the arm that pays 1 at its end. Further actions go back to the hub, at a cost.
func rareExitStage(arm, actions int) *mdp.Stage {
	end := 2*arm + 1
	return stageOf(end+1, actions, func(s, a int, move func(int, float64)) float64 {
		switch {
		case s == end:
			move(end, 1)
		case a > 0:
			move(0, 1)
			return 1
		case s == 0:
			move(1, 0.25)
			move(2, 0.75)
		default:
			move(0, 0.5)
			if move(min(s+2, end), 0.5); s == end-2 {
				return -0.5
			}
		}
		return 0
	})
}

func TestARareExitKeepsItsDigits(t *testing.T) {
	for _, arm := range []int{10, 30, 45, 60, 500} {
		for actions := 1; actions <= 2; actions++ {
			if fixed := solveStage(rareExitStage(arm, actions), 1, nil); !(math.Abs(fixed.Value[0]+0.25) <= fixed.Accuracy && fixed.Accuracy < 1e-9) {
				t.Errorf("arms of %d, %d actions: %v within %g", arm, actions, fixed.Value[0], fixed.Accuracy)
			}
		}
	}
}

func TestANearTieThatLosesAllIsNotTaken(t *testing.T) {
	// Action 0 goes round a cycle, or ends with a tiny chance and nothing. Action 1 ends with a gain of 1.
	for _, cycle := range []int{1, 2, 7} {
		for _, chance := range []float64{1e-9, 1e-12, 1e-13, 1e-20} {
			stage := stageOf(cycle+1, 2, func(s, a int, move func(int, float64)) float64 {
				if move(cycle, chance); s == cycle {
					return 0
				}
				move((s+1)%cycle, float64(1-a))
				return -float64(a)
			})
			fixed := solveStage(stage, 1, nil)
			if checkAttained(t, stage, fixed); math.Abs(fixed.Value[0]+1) > 1e-12 {
				t.Errorf("a cycle of %d, with chance %v: %+v", cycle, chance, fixed)
			}
		}
	}
}

func TestAStepCostSparesFreeComponents(t *testing.T) {
	// States 0 and 1 swap for free. From 1, two steps lead to the end, the second with a gain of 5.
	stage := stageOf(4, 2, func(s, a int, move func(int, float64)) float64 {
		move([][]int{{1, 1}, {0, 2}, {3, 3}, {3, 3}}[s][a], 1)
		return []float64{0, 0, -5, 0}[s]
	})
	fixed := FindFixedPoint(stage, Precision{Discount: 1, Unit: 1, StepCost: -0.25}, nil, nil)
	if !slices.Equal(fixed.Value, []float64{-5.5, -5.5, -5.25, 0}) || fixed.Accuracy > 1e-12 {
		t.Errorf("%+v", fixed)
	}
}

func TestGridWorld(t *testing.T) {
	stage := stageOf(16, 4, func(s, a int, move func(int, float64)) float64 {
		if s == 0 || s == 15 {
			move(s, 1)
			return 0
		}
		move(gridStep(4, s, a), 1)
		return 1
	})
	// Sutton and Barto, Reinforcement Learning, second edition, figure 4.1.
	for _, want := range []struct {
		stage *mdp.Stage
		steps []float64
	}{
		{stage, []float64{0, 1, 2, 3, 1, 2, 3, 2, 2, 3, 2, 1, 3, 2, 1, 0}},
		{evenChain(stage), []float64{0, 14, 20, 22, 14, 18, 20, 20, 20, 20, 18, 14, 22, 20, 14, 0}},
	} {
		fixed := solveStage(want.stage, 1, nil)
		vec.Subtract(want.steps, want.steps, fixed.Value)
		if !(vec.MaxAbs(want.steps) <= fixed.Accuracy && fixed.Accuracy < 1e-10) {
			t.Errorf("values %v, accuracy %g", fixed.Value, fixed.Accuracy)
		}
	}
	if got, want := solveStage(stage, 1, nil).Policy, []int32{0, 3, 3, 2, 0, 0, 0, 2, 0, 0, 1, 2, 0, 1, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("policy %v, want %v", got, want)
	}
}

// gamblerStage stakes a + leastStake, and gains 1 on reaching the goal.
func gamblerStage(goal, leastStake int, heads float64) *mdp.Stage {
	return stageOf(goal+1, goal/2+1, func(s, a int, move func(int, float64)) float64 {
		stake := a + leastStake
		if stake > min(s, goal-s) {
			move(s, 1)
			if s%goal == 0 {
				return 0
			}
			return math.Inf(1)
		}
		move(s+stake, heads)
		move(s-stake, 1-heads)
		if s+stake == goal && stake > 0 {
			return -heads
		}
		return 0
	})
}

func TestGambler(t *testing.T) {
	for leastStake := range 2 {
		// Against the odds bold play is best, and with them timid play, which is the gambler's ruin.
		for heads, want := range map[float64][3]float64{
			0.4: {0.16, 0.4, 0.64}, 0.5: {0.25, 0.5, 0.75},
			0.55: {ruin(0.55, 25), ruin(0.55, 50), ruin(0.55, 75)},
		} {
			stage := gamblerStage(100, leastStake, heads)
			fixed := solveStage(stage, 1, nil)
			for k, chance := range want {
				if got := -fixed.Value[25*(k+1)]; !(math.Abs(got-chance) <= fixed.Accuracy+1e-15 && fixed.Accuracy < 1e-9) {
					t.Errorf("heads %v, capital %d: %v within %g, want %v", heads, 25*(k+1), got, fixed.Accuracy, chance)
				}
			}
			checkAttained(t, stage, fixed)
			if stakes := fixed.Policy; heads == 0.4 && (int(stakes[50])+leastStake != 50 || int(stakes[51])+leastStake != 1) {
				t.Errorf("least stake %d: policy %v", leastStake, stakes)
			}
		}
	}
}

func ruin(heads, capital float64) float64 {
	odds := (1 - heads) / heads
	return (1 - math.Pow(odds, capital)) / (1 - math.Pow(odds, 100))
}

// lakeStage slips to either side as often as it goes ahead. Holes absorb, and the last cell pays 1.
func lakeStage(side int, hole func(s int) bool) *mdp.Stage {
	goal := side*side - 1
	return stageOf(goal+1, 4, func(s, a int, move func(int, float64)) (cost float64) {
		if s == goal || hole(s) {
			move(s, 1)
			return 0
		}
		for _, turn := range []int{0, 1, 3} {
			next := gridStep(side, s, a+turn)
			if move(next, 1); next == goal {
				cost -= 1.0 / 3
			}
		}
		return cost
	})
}

func TestSlipperyLake(t *testing.T) {
	stage := lakeStage(4, func(s int) bool { return s == 5 || s == 7 || s == 11 || s == 12 })
	fixed := solveStage(stage, 1, nil)
	// The top row is a free loop. Solving the best policy's equations by hand gives seventeenths.
	for s, want := range []float64{14, 14, 14, 14, 14, 0, 9, 0, 14, 14, 13, 0, 0, 15, 16, 0} {
		if !(math.Abs(fixed.Value[s]+want/17) <= fixed.Accuracy && fixed.Accuracy < 1e-11) {
			t.Errorf("state %d: %v within %g, want %v/17", s, -fixed.Value[s], fixed.Accuracy, want)
		}
	}
	checkAttained(t, stage, fixed)
	for seed := range uint64(12) {
		stage := lakeStage(12, func(s int) bool { return rand.New(rand.NewPCG(seed, uint64(s))).Uint64()%12 < seed%4 })
		checkAttained(t, stage, solveStage(stage, 1, nil))
	}
}

func TestMazesWithNoDiscount(t *testing.T) {
	for _, model := range hardStages(20) {
		if strings.Contains(model.name, "maze") || strings.Contains(model.name, "grid") {
			fixed := solveStage(model.stage, 1, nil)
			if !(fixed.Accuracy <= 1e-9*vec.MaxAbs(fixed.Value)) {
				t.Errorf("%s: accuracy %g", model.name, fixed.Accuracy)
			}
			checkAttained(t, model.stage, fixed)
		}
	}
}

func TestALoopWhoseCostsCancelIsNotProved(t *testing.T) {
	// States 0 and 1 swap at costs 1 and −1, or end at costs 3 and 2.
	stage := stageOf(3, 2, func(s, a int, move func(int, float64)) float64 {
		move([][]int{{1, 2}, {0, 2}, {2, 2}}[s][a], 1)
		return [][]float64{{1, 3}, {-1, 2}, {0, 0}}[s][a]
	})
	fixed := solveStage(stage, 1, nil)
	if !math.IsInf(fixed.Accuracy, 1) || math.Abs(fixed.Value[0]-3) > 1e-12 {
		t.Errorf("values %v, accuracy %v", fixed.Value, fixed.Accuracy)
	}
	checkAttained(t, stage, fixed)
}

// freeComponents returns the end components of the pairs that cost nothing. At discount 1, all the states of one have one value.
func freeComponents(stage *mdp.Stage) Components {
	return endComponents(stage, graph.NewPredecessors(stage.P, stage.Cost, nil), func(pair int) bool { return stage.Cost[pair] == 0 }, nil)
}

func TestAChanceThatUnderflowsStillLeadsToADeadEnd(t *testing.T) {
	m, err := mdp.FromTables(mdp.Tables{
		Cost: [][]float64{{1, 1}, nil, {1, 1}}, Endings: []int{1}, Discount: 1,
		Transitions: [][][]float64{{{0, 1, 0}, {0, 1, 1e-200}}, nil, {{0, 0, 1}, {0, 0, 1}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	solution, err := Evaluate(m, mdp.Policy{Probabilities: [][]float64{{1, 1e-200, 1, 0, 1, 0}}}, mdp.Options{})
	if err != nil || !math.IsInf(solution.Value.Data[0], 1) {
		t.Errorf("got %v, %v", solution, err)
	}
}
