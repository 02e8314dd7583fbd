// Package abstraction relates a true model to an approximate one through a map φ of their states.
package abstraction

import (
	"slices"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Map is φ, from the true states onto the approximate ones, which are called cells.
type Map struct {
	Of    []int32
	Cells int

	identity bool
	// members lists the states fibre by fibre, and start says where each fibre begins.
	members, start []int32
}

// Identity returns the map that merges no states. With it, section 6.4 is sections 6.2 and 6.3.
func Identity(states int) *Map {
	counting := vec.Counting(states + 1)
	return &Map{Of: counting[:states], Cells: states, identity: true, members: counting[:states], start: counting}
}

// NewMap checks that of is onto 0 … cells−1. With cells 0, the largest entry gives their number.
func NewMap(of []int32, cells int) (*Map, error) {
	limit := cells
	if cells == 0 {
		limit = len(of)
	}
	if len(of) == 0 {
		return nil, mdp.Invalid("map", "is empty. Give the approximate state of each true state.")
	}
	for s, cell := range of {
		if cell < 0 || int(cell) >= limit {
			return nil, mdp.Invalid(mdp.At("map", s), "is %d, but the approximate states can only be 0 to %d. Number them from 0, without gaps.", cell, limit-1)
		}
	}
	if cells == 0 {
		cells = int(slices.Max(of)) + 1
	}
	m := &Map{Of: of, Cells: cells, members: make([]int32, len(of)), start: make([]int32, cells+1)}
	for _, cell := range of {
		m.start[cell+1]++
	}
	for cell := range cells {
		if m.start[cell+1] == 0 {
			return nil, mdp.Invalid("map", "sends no state to %d. It must be onto 0 to %d: number the approximate states without gaps.", cell, cells-1)
		}
		m.start[cell+1] += m.start[cell]
	}
	next := slices.Clone(m.start)
	m.identity = true
	for s, cell := range of {
		m.members[next[cell]] = int32(s)
		next[cell]++
		m.identity = m.identity && int(cell) == s
	}
	return m, nil
}

// IsIdentity says whether every state is its own cell.
func (m *Map) IsIdentity() bool { return m.identity }

// Fibre returns φ⁻¹(cell).
func (m *Map) Fibre(cell int) []int32 { return m.members[m.start[cell]:m.start[cell+1]] }

// Lift sets dst to v∘φ. v is a vector or a table over the cells.
func Lift[T any](m *Map, dst, v []T) {
	switch width := len(v) / m.Cells; {
	case m.identity || dst == nil:
		copy(dst, v)
	case width == 1:
		for s, cell := range m.Of {
			dst[s] = v[cell]
		}
	default:
		for s, cell := range m.Of {
			copy(dst[s*width:(s+1)*width], v[int(cell)*width:])
		}
	}
}

// PushLaw returns a law on the true states as one on the cells.
func (m *Map) PushLaw(law []float64) []float64 {
	pushed := make([]float64, m.Cells)
	for s, cell := range m.Of {
		pushed[cell] += law[s]
	}
	return pushed
}

// PolicyOnCells returns a copy of a policy, checked against the approximate model, or nil for none.
// One over the true states must be the same on each fibre.
func (m *Map) PolicyOnCells(approximate *mdp.Model, path string, given *mdp.Policy) (policy *mdp.Policy, err error) {
	if given == nil {
		return nil, nil
	}
	policy = &mdp.Policy{}
	if policy.Actions, err = project(m, path, given.Actions, 1); err == nil {
		policy.Probabilities, err = project(m, path, given.Probabilities, approximate.Actions)
	}
	if err != nil {
		return nil, err
	}
	return policy, policy.Check(path, approximate)
}

// project returns a copy of each stage of a policy, over the cells. One that has width
// entries for each true state is refused if it differs within a fibre.
func project[T comparable](m *Map, path string, stages [][]T, width int) ([][]T, error) {
	var projected [][]T
	for t, lifted := range stages {
		if m.identity || len(lifted) != width*len(m.Of) {
			projected = append(projected, slices.Clone(lifted))
			continue
		}
		row := func(s int32) []T { return lifted[int(s)*width:][:width] }
		stage := make([]T, 0, m.Cells*width)
		for cell := range m.Cells {
			fibre := m.Fibre(cell)
			for _, s := range fibre {
				if !slices.Equal(row(s), row(fibre[0])) {
					return nil, mdp.Invalid(mdp.At(path, t, int(s)), "differs from state %d, which is in the same cell. Give a policy of the approximate model.", fibre[0])
				}
			}
			stage = append(stage, row(fibre[0])...)
		}
		projected = append(projected, stage)
	}
	return projected, nil
}
