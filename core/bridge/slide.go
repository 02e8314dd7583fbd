package bridge

import (
	"mdpbounds/core/kernel"
)

const (
	// bandSlack is how far a potential may drift under a band before it is absorbed again.
	bandSlack = 20
	// bandDepth is the log of the least weight that a band keeps. After the most
	// drift, what it left out is still below rounding.
	bandDepth = bandSlack + 36
)

// slide is a factor that moves along one axis of a grid, on every line of the grid at once. On a line,
//
//	log A(x,y) = rowLog(x) + columnLog(y) − sharpness·|from(x) − to(y)|²
//
// or else logs holds that. Only the weights near each row's greatest are ever computed.
type slide struct {
	lines, height, width int
	// from and to hold a list for each coordinate. One list alone must increase.
	from, to          [][]float64
	sharpness         float64
	rowLog, columnLog []float64
	logs              []float64
	// turns makes the result [row][line], not [line][row], so that the next axis lies along its lines.
	turns bool
}

func (f *slide) rows() int { return f.lines * f.height }

func (f *slide) plain() (*kernel.Matrix, float64) { return nil, 0 }

func (f *slide) absorb(s *store, in, top []float64, pace *kernel.Pace) float64 {
	s.band.Reset(f.rows(), len(in))
	s.scratch = resized(s.scratch, 2*f.width)
	a := absorption{slide: f, band: &s.band, top: top, pace: pace, scores: s.scratch[f.width:], rowStride: 1}
	for line := range f.lines {
		a.firstRow, a.firstColumn = line*f.height, line*f.width
		if f.turns {
			a.firstRow, a.rowStride = line, f.lines
		}
		if a.in = in[a.firstColumn:][:f.width]; f.columnLog != nil {
			kernel.Add(s.scratch[:f.width], a.in, f.columnLog)
			a.in = s.scratch[:f.width]
		}
		a.fill(0, f.height, 0, f.width)
	}
	return bandSlack
}

// absorption is the state of absorb on one line.
type absorption struct {
	*slide
	band                             *kernel.Band
	in, top, scores                  []float64
	firstRow, rowStride, firstColumn int
	pace                             *kernel.Pace
}

// fill adds the rows from first to end, whose bands lie between the columns left and right.
//
// On a line the kernel is totally positive, and so are its powers. Whatever the
// potential, both ends of a row's band then move right as the row does, so the
// middle row narrows the search for the rows on each side of it.
func (a *absorption) fill(first, end, left, right int) {
	for first < end {
		x, scores := (first+end)/2, a.scores[:right-left]
		if a.logs != nil {
			kernel.Add(scores, a.in[left:right], a.logs[x*a.width+left:][:len(scores)])
		} else {
			base := a.in[left:right]
			for axis, points := range a.to {
				kernel.AddParabola(scores, base, points[left:right], a.from[axis][x], -a.sharpness)
				base = scores
			}
		}
		top, from, to := kernel.Peak(scores, bandDepth)
		row := a.firstRow + x*a.rowStride
		a.band.AddExp(row, a.firstColumn+left+from, scores[from:to], top)
		if a.top[row] = top; a.rowLog != nil {
			a.top[row] += a.rowLog[x]
		}
		a.pace.Spend(60 + len(scores) + 3*(to-from))
		if from, to = left+from, left+to; len(a.to) > 1 {
			from, to = left, right
		}
		if first < x {
			a.fill(first, x, left, to)
		}
		first, left = x+1, from
	}
}
