package control

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

const tolerance = 1e-9

// steered runs Steer, and checks all that its result claims with none of the code under test.
func steered(t *testing.T, m *mdp.Model, goal Goal) *Steering {
	t.Helper()
	got, err := Steer(m, goal, mdp.Options{Tolerance: tolerance})
	if err != nil {
		t.Fatal(err)
	}
	miss := ending(m, asPolicy(got.Policy), goal.Source)
	vec.Subtract(miss, miss, goal.Target)
	if !(math.Abs(floats.Norm(miss, 1)-got.Residual) < 1e-12) || (got.Status == Converged && got.Residual > tolerance) {
		t.Fatalf("%s with residual %v, and the policy misses by %v", got.Status, got.Residual, floats.Norm(miss, 1))
	}
	if !(got.KL.Total >= 0 && got.KL.Total < infinity) {
		t.Fatalf("KL is %v", got.KL.Total)
	}
	if got.Status == Unreachable {
		margin := leastMean(m, goal, got.TerminalCost) - vec.Dot(goal.Target, got.TerminalCost)
		if !(got.Margin > 0 && margin >= got.Margin) {
			t.Fatalf("the proof's margin is %v, not %v", margin, got.Margin)
		}
	}
	return got
}

// leastMean is the least E g(X_T) over the reference's actions.
func leastMean(m *mdp.Model, goal Goal, g []float64) float64 {
	for t := m.Horizon - 1; t >= 0; t-- {
		v := slices.Repeat([]float64{infinity}, m.States)
		for pair := range m.States * m.Actions {
			if s := pair / m.Actions; goal.Reference.Stages() == 0 || goal.Reference.Chance(t, s, pair%m.Actions, m.Actions) > 0 {
				v[s] = min(v[s], m.Stage(t).P.MulRow(pair, g))
			}
		}
		g = v
	}
	return vec.Dot(goal.Source, g)
}

// nasty draws a problem with holes everywhere, and chances that span many orders of magnitude. It has no target yet.
func nasty(t *testing.T, random *rand.Rand, mostStates, mostStages int) (*mdp.Model, Goal) {
	skew := func() float64 { return float64(random.IntN(5)) }
	m := tangle(t, random, 2+random.IntN(mostStates-1), 1+random.IntN(4), 1+random.IntN(mostStages), 1+random.IntN(4), skew())
	return m, Goal{
		Reference: randomPolicy(random, m, skew(), 0.3*float64(random.IntN(2)), even),
		Source:    randomLaw(random, m.States, skew(), float64(random.IntN(3))/2),
	}
}

func TestSteerMeetsWhatSomePolicyReaches(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 5))
		m, goal := nasty(t, random, 15, 7)
		// The second target is sought from the first one's answer.
		for range 2 {
			witness := randomPolicy(random, m, float64(random.IntN(5)), float64(random.IntN(3))/2, goal.Reference)
			goal.Target = ending(m, witness, goal.Source)
			got := steered(t, m, goal)
			price, _ := PathKL(m, witness, goal.Reference, goal.Source, m.Horizon, mdp.Options{})
			if got.Status != Converged || got.KL.Total > price.Total+1e-9+2*tolerance*vec.MaxAbs(got.TerminalCost) {
				t.Fatalf("seed %d: %s, %v off, at KL %v, where a policy arrives at %v", seed, got.Status, got.Residual, got.KL.Total, price.Total)
			}
			goal.Start = got.TerminalCost
		}
	}
}

func TestSteeringKLIsTheSumOverAllPaths(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 6))
		m, goal := nasty(t, random, 4, 3)
		goal.Target = randomLaw(random, m.States, 1, 0.2)
		got := steered(t, m, goal)
		if want := overAllPaths(m, asPolicy(got.Policy), goal.Reference, goal.Source); !(math.Abs(got.KL.Total-want) < 1e-11) {
			t.Fatalf("seed %d: KL is %v, and the paths give %v", seed, got.KL.Total, want)
		}
	}
}

func TestSteerOnHardShapes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	board := grid(t, 12, 10, 0.1)
	for _, c := range []struct {
		name           string
		model          *mdp.Model
		source, target []float64
		status         Status
		// iterations is about twice what the case takes.
		iterations int
	}{
		{"a long horizon", line(t, 100, 700, 0), point(100, 0), point(100, 99), Converged, 10},
		{"the edge of the light cone", line(t, 250, 249, 0), point(250, 0), point(250, 249), Converged, 10},
		{"one step beyond it", line(t, 50, 48, 0), point(50, 0), point(50, 49), Unreachable, 40},
		{"a wide Gaussian shifted", line(t, 3000, 5, 0.1), bell(3000, 3000, 1500, 200), bell(3000, 3000, 1501.5, 200), Converged, 25},
		{"a deterministic policy's end", board, point(144, 66), ending(board, randomPolicy(random, board, 0, 1, even), point(144, 66)), Converged, 80},
		{"a point under noise", line(t, 100, 30, 0.1), bell(100, 100, 30, 5), point(100, 40), Unreachable, 40},
		{"only a far tail out of reach", line(t, 100, 30, 0.2), bell(100, 100, 40, 5), bell(100, 100, 55, 3), Unreachable, 80},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := steered(t, c.model, Goal{Source: c.source, Target: c.target, MaxIterations: new(c.iterations)})
			if got.Status != c.status || got.Slack > 1e-6 {
				t.Errorf("%s, %v off with slack %v, after %d iterations", got.Status, got.Residual, got.Slack, got.Iterations)
			}
		})
	}
}

// Where an optimal policy ends is so near the edge that g must grow past 1e6.
func TestSteerToWhereAnOptimalPolicyEnds(t *testing.T) {
	for seed := range uint64(3) {
		m := priced(rand.New(rand.NewPCG(seed, 7)), grid(t, 8, 8, 0.1), 1)
		best, _ := SoftSolve(m, even, 1e-100, mdp.Options{})
		goal := Goal{Source: point(64, 27), MaxIterations: new(200)}
		goal.Target = ending(m, asPolicy(best.Probabilities), goal.Source)
		if got := steered(t, m, goal); got.Status != Converged {
			t.Errorf("seed %d: %s, %v off", seed, got.Status, got.Residual)
		}
	}
}

func TestSteerIgnoresAnUnreachableTailWithinTheTolerance(t *testing.T) {
	m := priced(rand.New(rand.NewPCG(1, 7)), grid(t, 9, 7, 0.1), 1)
	best, _ := SoftSolve(m, even, 1e-100, mdp.Options{})
	for tail, want := range map[float64]Status{1e-10: Converged, 1e-8: Unreachable} {
		goal := Goal{Source: point(81, 40)}
		goal.Target = ending(m, asPolicy(best.Probabilities), goal.Source)
		// The corner is eight moves away.
		goal.Target[0] = tail
		if got := steered(t, m, goal); got.Status != want || got.Residual > 1e-4 {
			t.Errorf("tail %v: %s, %v off", tail, got.Status, got.Residual)
		}
	}
}

// Under any slip some mass ends on the last square, although with a small one far less than the tolerance.
func TestAZeroThatNoPolicyAvoidsIsUnreachableAtEverySlip(t *testing.T) {
	for _, slip := range []float64{0, 1e-4, 0.02, 0.05, 0.1, 0.2} {
		goal := Goal{Source: bell(21, 21, 10, 1.5), Target: bell(21, 21, 10, 5), MaxIterations: new(80)}
		goal.Target[20] = 0
		normalized(goal.Target)
		got, want := steered(t, line(t, 21, 12, slip), goal), Unreachable
		if slip == 0 {
			want = Converged
		}
		if got.Status != want || got.Slack > 1e-6 || (slip > 0 && vec.MaxAbs(got.TerminalCost) != 1) {
			t.Errorf("slip %v: %s, with slack %v and the cost %v", slip, got.Status, got.Slack, got.TerminalCost)
		}
	}
}

// maze is a grid with a wall down most of its middle column. A move goes to either side with chance slip / 2.
func maze(t *testing.T, side, horizon int, slip float64) *mdp.Model {
	moves := [][2]int{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}
	return build(t, side*side, 4, horizon, func(s, a int, add func(int, float64)) {
		for turn, chance := range []float64{1 - slip, slip / 2, 0, slip / 2} {
			x, y := s%side+moves[(a+turn)%4][0], s/side+moves[(a+turn)%4][1]
			if min(x, y) < 0 || max(x, y) >= side || x == side/2 && y < side/2 {
				x, y = s%side, s/side
			}
			add(y*side+x, chance)
		}
	})
}

// From narrow to wide, a bell goes from far out of reach, through out of reach by its tail alone, to within reach.
func TestSteerSettlesBellsOfEveryWidth(t *testing.T) {
	const side = 10
	for _, c := range []struct {
		width, centre, slip float64
		status              Status
	}{{0.5, 7, 0.1, Unreachable}, {0.8, 7, 0.1, Unreachable}, {1.2, 7, 0.1, Converged}, {1.5, 6, 0.2, Converged}, {3, 7, 0.1, Converged}} {
		target := bell(side*side, side, c.centre, c.width)
		for y := range side / 2 {
			target[y*side+side/2] = 0
		}
		got := steered(t, maze(t, side, 26, c.slip), Goal{Source: point(side*side, 0), Target: normalized(target), MaxIterations: new(250)})
		if got.Status != c.status || got.Slack > 1e-6 {
			t.Errorf("%v: %s, %v off with slack %v", c, got.Status, got.Residual, got.Slack)
		}
	}
}

// Every policy slips to the last state with chance 1e-30 at least.
func TestATailIsAProofOnlyWhereItIsOutOfReach(t *testing.T) {
	m := build(t, 3, 2, 1, func(_, a int, add func(int, float64)) {
		add(a, 1)
		add(2, 1e-30*float64(1+a))
	})
	for tail, want := range map[float64]Status{0.999e-30: Unreachable, 1e-30: IterationLimit, 1.3e-30: IterationLimit} {
		goal := Goal{Source: point(3, 0), Target: []float64{0.7, 0.3, tail}, MaxIterations: new(0)}
		if got := steered(t, m, goal); got.Status != want {
			t.Errorf("tail %v: %s, with margin %v", tail, got.Status, got.Margin)
		}
		// Given time, the tolerance is met, which says more.
		goal.MaxIterations = nil
		if got := steered(t, m, goal); got.Status != Converged {
			t.Errorf("tail %v: %s", tail, got.Status)
		}
	}
}

func TestSteerOutOfIterationsSaysSo(t *testing.T) {
	m, goal := line(t, 60, 30, 0.1), Goal{Source: point(60, 20), MaxIterations: new(1)}
	goal.Target = ending(m, mdp.Policy{Probabilities: [][]float64{slices.Repeat([]float64{0.05, 0.8, 0.15}, 60)}}, goal.Source)
	if got := steered(t, m, goal); got.Status != IterationLimit || got.Iterations != 1 {
		t.Errorf("%s after %d iterations", got.Status, got.Iterations)
	}
}

func TestCurvatureIsTheChangeOfTheGradient(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	m := tangle(t, random, 9, 3, 4, 3, 1)
	reference, _ := newPolicyTable("", m, randomPolicy(random, m, 1, 0.2, even), nil)
	d := newDual(m, reference, randomLaw(random, 9, 1, 0.3), randomLaw(random, 9, 1, 0), nil)
	g, x, got, want := randomLaw(random, 9, 2, 0), randomLaw(random, 9, 2, 0), make([]float64, 9), make([]float64, 9)
	for _, side := range []float64{-1, 1} {
		d.move(g, side*1e-4, x)
		vec.AddScaled(want, -side/2e-4, d.gradient)
	}
	d.moveTo(g)
	d.curve(got, x, d.policy)
	if vec.Subtract(want, want, got); !(floats.Norm(want, 2) < 1e-6*floats.Norm(got, 2)) {
		t.Errorf("H x is %v, which is off by %v", got, want)
	}
}
