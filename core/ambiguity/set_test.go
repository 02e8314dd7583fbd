package ambiguity

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// rowsOf repeats the last of some rows until each state has one.
func rowsOf(states int, rows ...Row) *Rows {
	all := &Rows{Columns: states}
	for _, row := range rows {
		all.Indices, all.Values = append(all.Indices, row.Columns...), append(all.Values, row.Probabilities...)
		all.EndRow()
	}
	for s := range states {
		all.RowOf = append(all.RowOf, int32(min(s, len(rows)-1)))
	}
	return all
}

// stageOf has one action. costs, unless nil, are by next state.
func stageOf(states int, costs *Rows, rows ...Row) *mdp.Stage {
	given := mdp.StageSpec{Costs: &mdp.Costs{Path: "cost", ByNext: costs}, Transitions: &mdp.Transitions{Path: "transitions", Rows: *rowsOf(states, rows...)}}
	if costs == nil {
		given.Costs.Pairs = make([]float64, states)
	}
	return must(mdp.New(mdp.Spec{States: states, Actions: 1, Discount: 0.5, Stages: []mdp.StageSpec{given}}, nil)).Stage(0)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func dense(row Row, states int) []float64 {
	all := make([]float64, states)
	for k, s := range row.Columns {
		all[s] += row.Probabilities[k]
	}
	return all
}

func objectiveOf(stage *mdp.Stage, v []float64, weight float64, pair int) (f, c []float64) {
	f, c = slices.Clone(v), make([]float64, len(v))
	if stage.CostsByNext() {
		stage.SpreadCosts(c, pair)
		for s := range f {
			f[s] += weight * c[s]
		}
	}
	return f, c
}

// checkSet holds every method of a set that is aimed to its extreme row.
func checkSet(t *testing.T, name string, set Set, stage *mdp.Stage, v []float64, weight float64, pair int) {
	t.Helper()
	states, own := len(v), rowOf(stage, pair)
	f, c := objectiveOf(stage, v, weight, pair)
	ceilings, rises, out := make([]float64, states), []float64{0}, Rows{Columns: states}
	set.Ceilings(ceilings)
	set.Rises(rises, []int32{int32(pair)})
	rise, shift := set.Rise(pair), set.Extreme(pair, &out)
	p, centre := dense(Row{out.Indices, out.Values}, states), dense(own, states)
	reach, anywhere := set.Reach(pair)
	weights := make([]float64, len(own.Columns))
	for k, s := range own.Columns {
		weights[k] = math.Abs(f[s])
	}
	var attained, shifted, moved, stray float64
	for s := range int32(states) {
		change, w := p[s]-centre[s], 0.7
		if slices.Contains(own.Columns, s) {
			w = math.Abs(f[s])
		}
		attained, shifted, moved, stray = attained+change*f[s], shifted+change*c[s], moved+math.Abs(change)/2, stray+math.Abs(change)*w
		if !anywhere && !slices.Contains(reach, s) && p[s] != 0 {
			t.Fatalf("%s: state %d is out of reach", name, s)
		}
	}
	size := vec.MaxAbs(f) + vec.MaxAbs(c)
	slack := 3e-12 * size
	for what, holds := range map[string]bool{
		"Extreme attains Rise": attained <= rise+1e-15*size && rise <= attained+slack,
		"Rises is Rise":        math.Abs(rises[0]-rise) <= slack,
		"Ceilings covers Rise": ceilings[pair] >= attained && ceilings[pair] >= rise-slack,
		"the cost's shift":     math.Abs(shift-shifted) <= slack,
		"Contains":             set.Contains(pair, out.Indices, out.Values),
		"Moved":                moved <= set.Moved(pair)+1e-14 && (rise == 0 || set.Moved(pair) > 0),
		"Stray":                stray <= set.Stray(pair, weights, 0.7)+1e-15*(1+size),
	} {
		if !holds {
			t.Fatalf("%s fails: %s. The rise is %v, of which %v is attained, under %v.\nP̂ %v\np %v\nf %v", name, what, rise, attained, ceilings[pair], centre, p, f)
		}
	}
}

// trial is a random stage, with an objective of awkward sizes.
type trial struct {
	*rand.Rand
	stage  *mdp.Stage
	v      []float64
	weight float64
}

func eachTrial(count int, run func(trial)) {
	random := rand.New(rand.NewPCG(7, 7))
	for k := range count {
		states := 1 + random.IntN([]int{4, 12, 40}[k%3])
		rows, listed := make([]Row, 1+random.IntN(states)), make([]Row, 1+random.IntN(states))
		for r := range rows {
			rows[r] = randomRow(random, states)
		}
		for r := range listed {
			listed[r] = randomRow(random, states)
			vec.Shift(listed[r].Probabilities, listed[r].Probabilities, -0.3)
		}
		run(trial{Rand: random, stage: stageOf(states, []*Rows{nil, rowsOf(states, listed...)}[k%2], rows...), v: make([]float64, states)})
	}
}

// aims aims a set several times, so that what it remembers is put to the test.
func (tr trial) aims(set Set, check func(tr trial, pair int)) {
	for range 3 {
		style := tr.IntN(5)
		for s := range tr.v {
			x := tr.NormFloat64()
			tr.v[s] = []float64{x, math.Round(x), 1e9 + 1e-3*x, x * math.Pow(1e3, float64(tr.IntN(5)-1)), tr.v[s] + 1e-5*x}[style]
		}
		tr.weight = []float64{1, -1, 0, 1 / 0.9}[tr.IntN(4)]
		set.Aim(tr.v, tr.weight)
		for range 3 {
			check(tr, tr.IntN(len(tr.v)))
		}
	}
}

// ball has radii from tiny to endless. allowed lists each pair's support.
func (tr trial) ball(kind Kind) (set Set, radius []float64, allowed [][]int32) {
	states := len(tr.v)
	support := make([]Row, states)
	for pair := range states {
		radius = append(radius, []float64{0, 0.01, 0.01, math.Exp(-70 * tr.Float64()), tr.Float64(), 50 * tr.Float64(), math.Inf(1)}[tr.IntN(7)])
		marks := dense(rowOf(tr.stage, pair), states)
		marks[tr.IntN(states)] = 1
		support[pair] = tidyRow(nil, marks, Row{})
		allowed = append(allowed, support[pair].Columns)
	}
	rows := rowsOf(states, support...)
	if kind == Wasserstein || tr.IntN(2) == 0 {
		rows, allowed = nil, slices.Repeat([][]int32{vec.Counting(states)}, states)
	}
	return must(NewBall(tr.stage, must(NewMetric(kind, mdp.Ground{}, states, nil)), radius, rows, nil, nil)), radius, allowed
}

func exactly(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

func minus(x, y *big.Rat) *big.Rat { return new(big.Rat).Sub(x, y) }

func times(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }

func lesser(x, y *big.Rat) *big.Rat { return slices.MinFunc([]*big.Rat{x, y}, (*big.Rat).Cmp) }

// exact returns f, P̂ rescaled to sum to 1, and the states by f, highest first.
func (tr trial) exact(pair int) (f, centre []*big.Rat, order []int32) {
	_, c := objectiveOf(tr.stage, tr.v, tr.weight, pair)
	sum := new(big.Rat)
	for s, mass := range dense(rowOf(tr.stage, pair), len(tr.v)) {
		f, centre = append(f, minus(exactly(tr.v[s]), times(exactly(-tr.weight), exactly(c[s])))), append(centre, exactly(mass))
		sum.Add(sum, centre[s])
	}
	for _, mass := range centre {
		mass.Quo(mass, sum)
	}
	order = vec.Counting(len(f))
	slices.SortFunc(order, func(j, k int32) int { return f[k].Cmp(f[j]) })
	return f, centre, order
}

func TestVariationBallsInExactArithmetic(t *testing.T) {
	eachTrial(300, func(tr trial) {
		kind, share := TV, 1.0
		if tr.IntN(2) == 0 {
			kind, share = L1, 0.5
		}
		set, radius, allowed := tr.ball(kind)
		tr.aims(set, func(tr trial, pair int) {
			f, centre, order := tr.exact(pair)
			top := order[slices.IndexFunc(order, func(s int32) bool { return slices.Contains(allowed[pair], s) })]
			want, left := new(big.Rat), exactly(min(1, share*radius[pair]))
			for _, s := range slices.Backward(order) {
				taken := lesser(left, centre[s])
				want, left = minus(want, times(taken, minus(f[s], f[top]))), minus(left, taken)
			}
			rises := []float64{0}
			if set.Rises(rises, []int32{int32(pair)}); exactly(min(rises[0], set.Rise(pair))).Cmp(want) < 0 {
				t.Fatalf("the rise is %v, below %v", rises[0], want.FloatString(30))
			}
			checkSet(t, string(kind), set, tr.stage, tr.v, tr.weight, pair)
		})
	})
}

func TestIntervalsInExactArithmetic(t *testing.T) {
	eachTrial(300, func(tr trial) {
		states := len(tr.v)
		low, high := make([]Row, states), make([]Row, states)
		for pair := range states {
			around, width := rowOf(tr.stage, pair), math.Exp(-12*tr.Float64()*tr.Float64())
			if tr.IntN(4) == 0 {
				around = randomRow(tr.Rand, states)
			}
			least, most := dense(around, states), dense(around, states)
			vec.Scale(least, 1-width, least)
			vec.Scale(most, 1+width, most)
			most[tr.IntN(states)] += width / 8
			low[pair], high[pair] = tidyRow(nil, least, Row{}), tidyRow(nil, most, Row{})
		}
		set := must(NewIntervals(tr.stage, *rowsOf(states, low...), *rowsOf(states, high...), nil, nil))
		tr.aims(set, func(tr trial, pair int) {
			f, centre, order := tr.exact(pair)
			want, left := new(big.Rat), exactly(1)
			for _, least := range low[pair].Probabilities {
				left = minus(left, exactly(least))
			}
			for _, s := range order {
				least := exactly(low[pair].at(s))
				added := lesser(left, minus(exactly(high[pair].at(s)), least))
				want, left = minus(want, times(minus(minus(centre[s], least), added), f[s])), minus(left, added)
			}
			if exactly(set.Rise(pair)).Cmp(want) < 0 {
				t.Fatalf("the rise is %v, below %v", set.Rise(pair), want.FloatString(30))
			}
			checkSet(t, "intervals", set, tr.stage, tr.v, tr.weight, pair)
		})
	})
}

// An extreme row that is within the ball and attains an upper bound proves both right.
func TestLikelihoodBalls(t *testing.T) {
	eachTrial(1500, func(tr trial) {
		set, radius, _ := tr.ball(KL)
		tr.aims(set, func(tr trial, pair int) {
			checkSet(t, "kl", set, tr.stage, tr.v, tr.weight, pair)
			out, own := Rows{Columns: len(tr.v)}, rowOf(tr.stage, pair)
			set.Extreme(pair, &out)
			p, divergence := dense(Row{out.Indices, out.Values}, len(tr.v)), 0.0
			for k, s := range own.Columns {
				if mass := own.Probabilities[k]; mass > 0 {
					divergence += mass * math.Log(mass/p[s])
				}
			}
			if !(divergence <= radius[pair]+2e-15) {
				t.Fatalf("the extreme row is at %v, past %v", divergence, radius[pair])
			}
		})
	})
}

// From (½, ½), the row (½ + r, ½ − r) is at a divergence of −½ log(1 − 4r²).
func TestLikelihoodBallOfACoin(t *testing.T) {
	stage := stageOf(2, nil, Row{[]int32{0, 1}, []float64{0.5, 0.5}})
	for delta := 1e-22; delta < 30; delta *= 1.7 {
		set := must(NewBall(stage, must(NewMetric(KL, mdp.Ground{}, 2, nil)), []float64{delta}, nil, nil, nil))
		set.Aim([]float64{1, 0}, 0)
		if got, want := set.Rise(0), math.Sqrt(-math.Expm1(-2*delta))/2; got < want || got > want+1e-12 {
			t.Errorf("at %v the rise is %v, not %v", delta, got, want)
		}
	}
}

func TestWassersteinBallsWithCosts(t *testing.T) {
	eachTrial(300, func(tr trial) {
		set, _, _ := tr.ball(Wasserstein)
		tr.aims(set, func(tr trial, pair int) { checkSet(t, "wasserstein", set, tr.stage, tr.v, tr.weight, pair) })
	})
}

func TestEitherBall(t *testing.T) {
	stage, kl := stageOf(2, nil, Row{[]int32{0, 1}, []float64{0.5, 0.5}}), must(NewMetric(KL, mdp.Ground{}, 2, nil))
	set, v := must(NewEitherBall(stage, kl, []float64{-math.Log(0.64) / 2, math.Inf(1)}, []float64{1, 0.1}, nil, nil, nil)), []float64{1, 0}
	set.Aim(v, 1)
	for pair, want := range []float64{0.3, 0.1} {
		if checkSet(t, "either", set, stage, v, 1, pair); !near(set.Rise(pair), want, 0) {
			t.Errorf("pair %d rises by %v, not %v", pair, set.Rise(pair), want)
		}
	}
	if _, err := NewEitherBall(stage, kl, []float64{1, 1}, []float64{1, 0.1}, nil, nil, nil); err == nil {
		t.Error("a pair has two radii")
	}
}

func TestSegment(t *testing.T) {
	coin := func(heads, cost float64) *mdp.Stage {
		stage := stageOf(2, nil, Row{[]int32{0, 1}, []float64{heads, 1 - heads}}, Row{[]int32{1}, []float64{1}})
		stage.Cost[0] = cost
		return stage
	}
	set := must(NewSegment(coin(0.5, 2), coin(0.25, 1), coin(1, 4), nil, nil))
	for _, c := range []struct{ weight, rise, shift float64 }{{0, 2, -1}, {1, 1, -1}, {4, 4, 2}, {-1, 3, -1}} {
		set.Aim([]float64{0, 8}, c.weight)
		out := Rows{Columns: 2}
		if rise := set.Rise(0); rise < c.rise || rise > c.rise+1e-12 || set.Extreme(0, &out) != c.shift || !set.Contains(0, out.Indices, out.Values) || set.Rise(1) != 0 {
			t.Errorf("at weight %v the rise is %v, not %v", c.weight, rise, c.rise)
		}
	}
	if set.Contains(0, []int32{0, 1}, []float64{0.2, 0.8}) || !set.Contains(0, []int32{0, 1}, []float64{0.9, 0.1}) || !near(set.Stray(0, []float64{1, 3}, 0), 2, 0) {
		t.Error("the segment is misplaced")
	}
}

func TestLogarithms(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 100_000 {
		x := random.NormFloat64() * math.Exp(-8*random.Float64())
		w, tilt := max(x, -0.93), vec.Tilt{}
		tilt.Find([]float64{-w}, []int32{0}, []float64{1}, 0, 1)
		for _, both := range [][2]float64{{tilt.Log, math.Log1p(w)}, {log1p(x / 9), math.Log1p(x / 9)}, {expm1(x), math.Expm1(x)}} {
			if math.Abs(both[0]-both[1]) > 4*epsilon*math.Abs(both[1]) {
				t.Fatalf("at %v: %v", x, both)
			}
		}
	}
}

func TestSetsRefuseAndExempt(t *testing.T) {
	both := []int32{0, 1}
	coin, first := Row{both, []float64{0.5, 0.5}}, Row{both[:1], []float64{1}}
	stage, tv := stageOf(2, nil, coin), must(NewMetric(TV, mdp.Ground{}, 2, nil))
	cliff := stageOf(2, rowsOf(2, Row{both, []float64{1, math.Inf(1)}}), first)
	ball := func(stage *mdp.Stage, radius []float64, support *Rows) error {
		_, err := NewBall(stage, tv, radius, support, nil, nil)
		return err
	}
	limits := func(low, high []float64) error {
		_, err := NewIntervals(stage, *rowsOf(2, Row{both, low}), *rowsOf(2, Row{both, high}), nil, nil)
		return err
	}
	for want, err := range map[string]error{
		"transitions[1][0] is -0.5":            ball(stage, []float64{0, -0.5}, nil),
		"support[0][0] leaves out state 1":     ball(stage, []float64{0.1}, rowsOf(2, first)),
		"transitions lets action 0 of state 0": ball(cliff, []float64{0.1}, nil),
		"intervals.low[0][0] sums to 1.2":      limits([]float64{0.6, 0.6}, []float64{1, 1}),
		"intervals.high[0][0] sums to 0.8":     limits([]float64{0, 0}, []float64{0.4, 0.4}),
		"intervals.low[0][0][0] is 0.6":        limits([]float64{0.6, 0}, []float64{0.5, 1}),
		"intervals.high[0][0][1] is NaN":       limits([]float64{0, 0}, []float64{1, math.NaN()}),
	} {
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, not %q", err, want)
		}
	}
	rounded := *rowsOf(2, Row{both, []float64{0.4999999, 0.4999999}})
	for k, set := range []Set{
		must(NewBall(cliff, tv, []float64{0.1}, OwnSupport(cliff), nil, nil)),
		must(NewBall(stage, tv, []float64{0.1}, nil, []bool{true, false}, nil)),
		must(NewIntervals(stage, rounded, rounded, nil, nil)),
	} {
		if set.Aim([]float64{1, 2}, 1); set.Moved(0) != 0 || set.Rise(0) != 0 {
			t.Errorf("set %d is not exact", k)
		}
	}
}

func TestPairsThatShareAFullRowCostLittle(t *testing.T) {
	const states = 20_000
	even, cost := Row{vec.Counting(states), slices.Repeat([]float64{1. / states}, states)}, make([]Row, states)
	for s := range int32(states) {
		cost[s] = Row{[]int32{s}, []float64{1}}
	}
	for _, kind := range []Kind{TV, KL} {
		for radius, costs := range map[float64]*Rows{0.1: nil, math.Inf(1): rowsOf(states, cost...)} {
			milliseconds := 0
			progress := mdp.NewProgress(func(float64) { milliseconds++ })
			set := must(NewBall(stageOf(states, costs, even), must(NewMetric(kind, mdp.Ground{}, states, nil)), []float64{radius}, nil, nil, progress))
			v, rises := dense(cost[3], states), make([]float64, states)
			set.Aim(v, 1)
			set.Ceilings(rises)
			if set.Rises(rises, even.Columns); milliseconds > 20 || !(rises[7] > 0) {
				t.Errorf("%s %v: %d million steps, for a rise of %v", kind, radius, milliseconds, rises[7])
			}
		}
	}
}

// BenchmarkRises sweeps 10,000 rows of 10 entries, as value iteration does.
func BenchmarkRises(b *testing.B) {
	const states, length = 10_000, 10
	random := rand.New(rand.NewPCG(1, 1))
	rows, v, rises := make([]Row, states), make([]float64, states), make([]float64, states)
	for s := range rows {
		for range length {
			rows[s].Columns, rows[s].Probabilities = append(rows[s].Columns, random.Int32N(states)), append(rows[s].Probabilities, random.Float64())
		}
		vec.Scale(rows[s].Probabilities, 1/total(rows[s].Probabilities), rows[s].Probabilities)
		v[s] = random.Float64()
	}
	stage, low, high := stageOf(states, nil, rows...), rowsOf(states, rows...), rowsOf(states, rows...)
	vec.Scale(low.Values, 0.9, low.Values)
	vec.Scale(high.Values, 1.1, high.Values)
	sets := map[string]Set{"intervals": must(NewIntervals(stage, *low, *high, nil, nil))}
	for kind, radius := range map[Kind]float64{TV: 0.01, KL: 0.01, Wasserstein: 1} {
		sets[string(kind)] = must(NewBall(stage, must(NewMetric(kind, mdp.Ground{}, states, nil)), []float64{radius}, nil, nil, nil))
	}
	sets["kl-own"] = must(NewBall(stage, must(NewMetric(KL, mdp.Ground{}, states, nil)), []float64{0.01}, OwnSupport(stage), nil, nil))
	for name, set := range sets {
		b.Run(name, func(b *testing.B) {
			for pairs := vec.Counting(states); b.Loop(); {
				for s := range v {
					v[s] += 1e-4 * random.Float64()
				}
				set.Aim(v, 0)
				set.Rises(rises, pairs)
			}
		})
	}
}
