package ambiguity

import (
	"math"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// line has a position for each state. Both its distances compare cumulative sums.
type line struct {
	kind Kind
	x    []float64
	// order lists the states from left to right.
	order    []int32
	progress *mdp.Progress
	// massAt is the workspace of distance, and is nil if the states are numbered from left to right.
	massAt []float64
}

func newLine(kind Kind, x []float64, closest *closestPair, progress *mdp.Progress) *line {
	l := &line{kind: kind, x: x, order: vec.Counting(len(x)), progress: progress}
	vec.SortBy(l.order, l.position, progress)
	for r, s := range l.order[1:] {
		closest.consider(s, l.order[r], x[s]-x[l.order[r]])
		if s < l.order[r] && l.massAt == nil {
			l.massAt = make([]float64, len(x))
		}
	}
	return l
}

func (l *line) position(s int32) float64 { return l.x[s] }

func (l *line) gauge(v []float64) float64 {
	variation, steepest, left := 0.0, 0.0, l.order[0]
	for _, s := range l.order[1:] {
		change := math.Abs(v[s] - v[left])
		if slope := change / (l.x[s] - l.x[left]); slope > steepest {
			steepest = slope
		}
		variation, left = variation+change, s
	}
	if l.kind == Kolmogorov {
		return variation
	}
	return steepest
}

func (l *line) distance(_, _ Row, excess *signed) float64 {
	if l.massAt != nil {
		for k, s := range excess.states {
			l.massAt[s] = excess.masses[k]
		}
		vec.SortBy(excess.states, l.position, l.progress)
		for k, s := range excess.states {
			excess.masses[k] = l.massAt[s]
		}
	}
	carried, area, widest := 0.0, 0.0, 0.0
	for k, s := range excess.states[1:] {
		carried += excess.masses[k]
		gap := math.Abs(carried)
		if area += gap * (l.x[s] - l.x[excess.states[k]]); gap > widest {
			widest = gap
		}
	}
	if l.kind == Kolmogorov {
		return widest
	}
	return area
}
