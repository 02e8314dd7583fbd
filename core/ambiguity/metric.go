package ambiguity

import (
	"math"

	"mdpbounds/core/mdp"
)

// Kind names a distance.
type Kind string

const (
	TV          Kind = "tv"
	L1          Kind = "l1"
	Wasserstein Kind = "wasserstein"
	Kolmogorov  Kind = "kolmogorov"
	// KL is KL(P̂ ‖ p), which is no metric. Its Gauge and its Distance are those of TV, which go with a Set's τ.
	KL Kind = "kl"
)

// Words returns the name as a sentence would have it.
func (k Kind) Words() string {
	switch k {
	case TV:
		return "total variation"
	case L1:
		return "L1 distance"
	case Wasserstein:
		return "Wasserstein distance"
	case Kolmogorov:
		return "Kolmogorov distance"
	}
	return "Kullback–Leibler divergence"
}

// Metric is a distance on the laws over some states. It holds workspace, so it serves one call.
type Metric struct {
	kind   Kind
	states int
	ground ground
	// closest is found for the kinds that depend on where the states lie.
	closest  closestPair
	progress *mdp.Progress
	excess   signed
}

// ground is what a distance needs to know of how the states lie.
type ground interface {
	gauge(v []float64) float64
	// distance may use excess, the difference of p and q, as workspace.
	distance(p, q Row, excess *signed) float64
}

// NewMetric returns the distance of a kind between laws over states that lie as given.
func NewMetric(kind Kind, given mdp.Ground, states int, progress *mdp.Progress) (*Metric, error) {
	m := &Metric{kind: kind, states: states, progress: progress}
	var err error
	switch kind {
	case TV, KL:
		m.ground = &discrete{apart: 1}
	case L1:
		m.ground = &discrete{apart: 2}
	case Wasserstein, Kolmogorov:
		err = m.place(given)
	default:
		err = mdp.Invalid("ipm", `is "%s". Give tv, l1, kl, wasserstein or kolmogorov.`, string(kind))
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// leastDistance keeps the square of a distance clear of underflow, and any slope clear of overflow.
const leastDistance = 1e-150

// place sets the ground from where the states lie, and refuses two that cannot be told apart.
func (m *Metric) place(given mdp.Ground) error {
	const needsLine = `but the Kolmogorov distance needs states on a line. Give one position for each state, or use "wasserstein".`
	positions, dimension := given.Points(m.states)
	path, closest := "positions", &m.closest
	closest.distance = math.Inf(1)
	switch {
	case positions != nil && dimension <= 1:
		m.ground = newLine(m.kind, positions, closest, m.progress)
	case m.kind == Kolmogorov && positions == nil:
		return mdp.Invalid("distances", "is a matrix, %s", needsLine)
	case m.kind == Kolmogorov:
		return mdp.Invalid(path, "has %d coordinates for each state, %s", dimension, needsLine)
	case positions == nil:
		path, m.ground = "distances", newMatrix(given.Distances, m.states, closest, m.progress)
	default:
		m.ground = newPoints(positions, dimension, closest, m.progress)
	}
	if closest.distance == 0 || (m.kind == Wasserstein && closest.distance < leastDistance) {
		const text = `puts states %d and %d at distance %v, so this distance between laws cannot tell them apart. Move them apart, or use "tv".`
		return mdp.Invalid(path, text, closest.first, closest.second, closest.distance)
	}
	return nil
}

// closestPair is the two states that lie nearest to each other, of those considered.
type closestPair struct {
	first, second int32
	distance      float64
}

func (c *closestPair) consider(j, k int32, distance float64) {
	if distance < c.distance {
		*c = closestPair{min(j, k), max(j, k), distance}
	}
}

// Kind returns the name of the distance.
func (m *Metric) Kind() Kind { return m.kind }

// Gauge returns ρ(v).
func (m *Metric) Gauge(v []float64) float64 {
	m.progress.Spend(2 * len(v))
	return m.ground.gauge(v)
}

// Distance returns d(p, q).
func (m *Metric) Distance(p, q Row) float64 {
	m.progress.Spend(8 * (len(p.Columns) + len(q.Columns)))
	if m.excess.setDifference(p, q); len(m.excess.states) == 0 {
		return 0
	}
	return m.ground.distance(p, q, &m.excess)
}

// signed lists masses, none of them 0, with the states that hold them.
type signed struct {
	states []int32
	masses []float64
}

func (s *signed) clear() { s.states, s.masses = s.states[:0], s.masses[:0] }

//go:noinline
func (s *signed) add(state int32, mass float64) {
	if mass != 0 {
		s.states, s.masses = append(s.states, state), append(s.masses, mass)
	}
}

//go:noinline
func (s *signed) addRow(row Row, from int, sign float64) {
	for k := from; k < len(row.Columns); k++ {
		s.add(row.Columns[k], sign*row.Probabilities[k])
	}
}

// setDifference lists p − q, in the order of the states.
func (s *signed) setDifference(p, q Row) {
	s.clear()
	i, j := 0, 0
	for i < len(p.Columns) && j < len(q.Columns) {
		state, mass := min(p.Columns[i], q.Columns[j]), 0.0
		if p.Columns[i] == state {
			mass += p.Probabilities[i]
			i++
		}
		if q.Columns[j] == state {
			mass -= q.Probabilities[j]
			j++
		}
		s.add(state, mass)
	}
	s.addRow(p, i, 1)
	s.addRow(q, j, -1)
}
