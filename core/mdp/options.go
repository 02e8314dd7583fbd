package mdp

import "mdpbounds/core/kernel"

// DefaultTolerance is the error allowed in an iteration, as a share of the values' size.
const DefaultTolerance = 1e-9

// Options are the choices common to the calls.
type Options struct {
	// Tolerance is relative to the size of the values, where that exceeds the model's Unit.
	Tolerance float64
	// FirstOnly keeps stage 0 alone, so that memory does not grow with the horizon.
	FirstOnly bool
	// Details asks for the tables over pairs.
	Details bool
	// Trace is how many iterates of the textbook method to return.
	Trace int
	Pace  *kernel.Pace
}

// Kept returns how many of a model's stages a result holds.
func (o Options) Kept(m *Model) int {
	if o.FirstOnly {
		return 1
	}
	return m.Periods()
}

// Staged is a result with a row for each stage kept. The zero value keeps none.
type Staged[T any] struct {
	Width int
	Data  []T
}

// NewStaged returns a result of zeros.
func NewStaged[T any](stages, width int) Staged[T] {
	return Staged[T]{width, make([]T, stages*width)}
}

// Row returns stage t, or nil if it is not kept.
func (h Staged[T]) Row(t int) []T {
	if (t+1)*h.Width > len(h.Data) {
		return nil
	}
	return h.Data[t*h.Width : (t+1)*h.Width]
}

// Set records stage t if it is kept.
func (h Staged[T]) Set(t int, row []T) { copy(h.Row(t), row) }

// Backward calls step for t = T−1 … 0, reporting progress.
func Backward(m *Model, pace *kernel.Pace, step func(t int) error) error {
	for t := m.Horizon - 1; t >= 0; t-- {
		if err := step(t); err != nil {
			return err
		}
		pace.Report(1 - float64(t)/float64(m.Horizon))
		pace.Spend(200 + 8*m.States)
	}
	return nil
}
