package ambiguity

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// space is a Metric beside a plain table of its ground distances.
type space struct {
	*Metric
	name string
	g    [][]float64
}

var shapes = []string{"tv", "l1", "even line", "shuffled line", "grid", "cloud", "matrix"}

func randomSpace(random *rand.Rand, name string, states int) space {
	kind, given := Wasserstein, mdp.Ground{}
	switch name {
	case "tv", "l1":
		kind = Kind(name)
	case "shuffled line":
		given.Dimension = 1
		for _, r := range random.Perm(states) {
			given.Positions = append(given.Positions, float64(r)+0.9*random.Float64())
		}
	case "grid":
		given.Dimension = 2
		width := int(math.Sqrt(float64(states)))
		for s := range states {
			given.Positions = append(given.Positions, 0.1*float64(s%width), 0.1*float64(s/width))
		}
	case "cloud":
		given.Dimension = 2 + random.IntN(2)
		for range states * given.Dimension {
			given.Positions = append(given.Positions, random.NormFloat64())
		}
	case "matrix":
		given.Distances = make([]float64, states*states)
		for j := range states {
			for k := range j {
				d := float64(1 + random.IntN(6))
				given.Distances[j*states+k], given.Distances[k*states+j] = d, d
			}
		}
	}
	metric, err := NewMetric(kind, given, states, nil)
	if err != nil {
		panic(err)
	}
	positions, dimension := given.Points(states)
	g := make([][]float64, states)
	for j := range g {
		g[j] = make([]float64, states)
		for k := range states {
			switch {
			case j == k:
			case kind != Wasserstein:
				g[j][k] = map[Kind]float64{TV: 1, L1: 2}[kind]
			case positions == nil:
				g[j][k] = given.Distances[j*states+k]
			default:
				for i := range dimension {
					g[j][k] = math.Hypot(g[j][k], positions[j*dimension+i]-positions[k*dimension+i])
				}
			}
		}
	}
	return space{metric, name, g}
}

// randomRow often has zeros, tiny masses and equal masses, which are what go wrong.
func randomRow(random *rand.Rand, states int) Row {
	var row Row
	density, style, sum := math.Pow(random.Float64(), 2), random.IntN(3), 0.0
	certain := random.IntN(states)
	for s := range states {
		if s == certain || random.Float64() < density {
			mass := []float64{random.Float64(), float64(random.IntN(3)), math.Exp(-40 * random.Float64())}[style]
			if s == certain {
				mass = 1
			}
			row.Columns, row.Probabilities, sum = append(row.Columns, int32(s)), append(row.Probabilities, mass), sum+mass
		}
	}
	vec.Scale(row.Probabilities, 1/sum, row.Probabilities)
	return row
}

func randomValues(random *rand.Rand, s space) []float64 {
	v := make([]float64, len(s.g))
	style, centre, other := random.IntN(7), random.IntN(len(v)), random.IntN(len(v))
	for k := range v {
		d, e := s.g[centre][k], s.g[other][k]
		v[k] = []float64{random.NormFloat64(), float64(random.IntN(3)), -d * d, d * d, 0.3 * d, math.Sqrt(d), max(-d*d, 3-2*e*e)}[style]
	}
	return v
}

// dualRise minimises λδ + Σ p(j) max over k of (v(k) − v(j) − λ g(j,k)), by bisection on its slope.
func dualRise(s space, v []float64, p Row, delta float64) float64 {
	at := func(price float64) (value, slope float64) {
		value, slope = price*delta, delta
		for i, j := range p.Columns {
			best, distance := 0.0, 0.0
			for k, d := range s.g[j] {
				if net := v[k] - v[j] - price*d; net > best {
					best, distance = net, d
				}
			}
			value, slope = value+p.Probabilities[i]*best, slope-p.Probabilities[i]*distance
		}
		return value, slope
	}
	low, high := 0.0, lipschitz(s, v)
	for range 55 {
		if _, slope := at((low + high) / 2); slope < 0 {
			low = (low + high) / 2
		} else {
			high = (low + high) / 2
		}
	}
	value, _ := at(high)
	return value
}

func lipschitz(s space, v []float64) (steepest float64) {
	for j := range v {
		for k := range j {
			steepest = max(steepest, math.Abs(v[j]-v[k])/s.g[j][k])
		}
	}
	return steepest
}

func near(x, y, scale float64) bool { return math.Abs(x-y) <= 1e-11*(1+scale) }

// checkBall holds Rise between a law that attains it and the dual, which no law exceeds.
func checkBall(t *testing.T, s space, v []float64, p Row, delta float64) {
	t.Helper()
	stage := stageOf(len(v), nil, p)
	set, err := NewBall(stage, s.Metric, []float64{delta}, nil, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	set.Aim(v, 1)
	if rise, want := set.Rise(0), dualRise(s, v, p, delta); !near(rise, want, vec.MaxAbs(v)) || rise < 0 {
		t.Fatalf("%s: the rise is %v, not %v", s.name, rise, want)
	}
	checkSet(t, s.name, set, stage, v, 1, 0)
}

func TestRiseMeetsTheDual(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 420 {
		states := 1 + random.IntN([]int{8, 40, 160}[trial%3])
		s := randomSpace(random, shapes[trial%len(shapes)], states)
		for range 4 {
			v := randomValues(random, s)
			if want := lipschitz(s, v); !near(s.Gauge(v), want, want) {
				t.Fatalf("trial %d, %s: the gauge is %v, not %v", trial, s.name, s.Gauge(v), want)
			}
			checkBall(t, s, v, randomRow(random, states), math.Pow(random.Float64(), 3)*s.g[0][states-1]*1.5)
		}
	}
}

// shortestPaths solves the transport problem by another method: it keeps sending mass along
// the cheapest path that is left, which Bellman and Ford's method finds.
func shortestPaths(g [][]float64, p, q Row) (total float64) {
	n, m := len(p.Columns), len(q.Columns)
	left := append(append([]float64(nil), p.Probabilities...), q.Probabilities...)
	flow := make([]float64, n*m)
	for {
		cost, from := make([]float64, n+m), make([]int, n+m)
		for k := range cost {
			if from[k] = none; k >= n || left[k] < 1e-15 {
				cost[k] = math.Inf(1)
			}
		}
		for changed := true; changed; {
			changed = false
			for route := range flow {
				i, j := route/m, n+route%m
				d := g[p.Columns[i]][q.Columns[j-n]]
				if cost[i]+d < cost[j]-1e-13 {
					cost[j], from[j], changed = cost[i]+d, i, true
				}
				if flow[route] > 0 && cost[j]-d < cost[i]-1e-13 {
					cost[i], from[i], changed = cost[j]-d, j, true
				}
			}
		}
		end := none
		for j := n; j < n+m; j++ {
			if left[j] >= 1e-15 && !math.IsInf(cost[j], 1) && (end == none || cost[j] < cost[end]) {
				end = j
			}
		}
		if end == none {
			return total
		}
		amount, start := left[end], end
		for ; from[start] != none; start = from[start] {
			if start < n {
				amount = min(amount, flow[start*m+from[start]-n])
			}
		}
		amount = min(amount, left[start])
		for k := end; k != start; k = from[k] {
			if k < n {
				flow[k*m+from[k]-n] -= amount
			} else {
				flow[from[k]*m+k-n] += amount
			}
		}
		left[start], left[end], total = left[start]-amount, left[end]-amount, total+amount*cost[end]
	}
}

func TestDistanceIsTheLeastCostOfTransport(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range 1400 {
		states := 1 + random.IntN(36)
		s := randomSpace(random, shapes[trial%len(shapes)], states)
		p, q := randomRow(random, states), randomRow(random, states)
		if got, want := s.Distance(p, q), shortestPaths(s.g, p, q); !near(got, want, want) {
			t.Fatalf("trial %d, %s: the distance is %v, not %v", trial, s.name, got, want)
		}
		if d := s.Distance(p, p); d != 0 {
			t.Fatalf("trial %d, %s: a law is %v from itself", trial, s.name, d)
		}
		if trial < len(shapes) && testing.AllocsPerRun(3, func() { s.Distance(p, q) }) > 0 {
			t.Errorf("%s: Distance allocates", s.name)
		}
	}
}

func TestKolmogorovFollowsThePositions(t *testing.T) {
	m, _ := NewMetric(Kolmogorov, mdp.Ground{Positions: []float64{5, -1, 2}, Dimension: 1}, 3, nil)
	// From left to right the laws are (¼, ¼, ½) and (½, ½, 0), and v is (4, 0, 1).
	d := m.Distance(Row{[]int32{0, 1, 2}, []float64{0.5, 0.25, 0.25}}, Row{[]int32{1, 2}, []float64{0.5, 0.5}})
	if gauge := m.Gauge([]float64{1, 4, 0}); d != 0.5 || gauge != 5 {
		t.Errorf("the distance is %v and the gauge %v", d, gauge)
	}
}

func TestRefusals(t *testing.T) {
	plane := mdp.Ground{Dimension: 2}
	for s := range 40 {
		plane.Positions = append(plane.Positions, float64(s%37%6), float64(s%37/6))
	}
	for _, c := range []struct {
		kind   Kind
		ground mdp.Ground
		states int
		want   string
	}{
		{Wasserstein, mdp.Ground{Positions: []float64{0, 3, 1, 3}, Dimension: 1}, 4, "positions puts states 1 and 3 at distance 0"},
		{Kolmogorov, mdp.Ground{Positions: []float64{2, 2}, Dimension: 1}, 2, "positions puts states 0 and 1"},
		{Wasserstein, mdp.Ground{Positions: plane.Positions[:76], Dimension: 2}, 38, "positions puts states 0 and 37"},
		{Wasserstein, mdp.Ground{Distances: []float64{0, 1, 0, 1, 0, 1, 0, 1, 0}}, 3, "distances puts states 0 and 2"},
		// At these the square of a distance underflows, or a slope overflows.
		{Wasserstein, mdp.Ground{Positions: []float64{1, 1, 0, 0, 3e-162, 4e-162}, Dimension: 2}, 3, "positions puts states 1 and 2"},
		{Wasserstein, mdp.Ground{Positions: []float64{0, 1, 1e-310}, Dimension: 1}, 3, "positions puts states 0 and 2"},
		{Wasserstein, mdp.Ground{Distances: []float64{0, 1e-250, 1e-250, 0}}, 2, "distances puts states 0 and 1 at distance 1e-250"},
		{Kolmogorov, plane, 40, "positions has 2 coordinates"},
		{Kolmogorov, mdp.Ground{Distances: []float64{0}}, 1, "distances is a matrix"},
	} {
		if _, err := NewMetric(c.kind, c.ground, c.states, nil); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, not %q", err, c.want)
		}
	}
}

// A wide ball on a smooth hill takes hundreds of moves, so the line turns to its dual.
func TestLongWalksOnALine(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, name := range []string{"even line", "shuffled line"} {
		s := randomSpace(random, name, 400)
		for range 40 {
			v := randomValues(random, s)
			p, delta := randomRow(random, 1+random.IntN(40)), 300*random.Float64()
			shift := int32(random.IntN(360))
			for k := range p.Columns {
				p.Columns[k] += shift
			}
			checkBall(t, s, v, p, delta)
		}
	}
}
