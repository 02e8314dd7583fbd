package sparse

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"mdpbounds/core/internal/vec"
)

// drawDense draws rows of every class: short, long and scattered, runs with and without holes, and repeats.
func drawDense(random *rand.Rand, count, columns int) [][]float64 {
	dense := make([][]float64, count)
	for i := range dense {
		if i > 0 && random.IntN(4) == 0 {
			dense[i] = dense[random.IntN(i)]
			continue
		}
		row, first, fill := make([]float64, columns), random.IntN(2)*random.IntN(columns), []float64{0.05, 0.3, 0.8, 1, 1}[random.IntN(5)]
		row[first] = 1
		for j := first + 1; j < columns; j++ {
			if random.Float64() < fill {
				row[j] = 0.01 + random.Float64()
			}
		}
		dense[i] = row
	}
	return dense
}

// scramble writes dense rows as sparse ones, out of order, with split entries and explicit zeros.
func scramble(random *rand.Rand, dense [][]float64) Rows {
	rows := Rows{Columns: len(dense[0])}
	for _, row := range dense {
		for _, j := range random.Perm(len(row)) {
			if row[j] == 1 {
				rows.Indices, rows.Values = append(rows.Indices, int32(j), int32(j), 0), append(rows.Values, 0.5, 0.5, 0)
			} else {
				rows.Add(j, row[j])
			}
		}
		rows.EndRow()
	}
	return rows
}

func normals(random *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = random.NormFloat64()
	}
	return v
}

func plainMean(row, v []float64) float64 {
	mean, sum := 0.0, 0.0
	for j, p := range row {
		mean, sum = mean+p*v[j], sum+p
	}
	return mean / sum
}

// The same test runs on the SIMD loops under wasm and on their twins natively.
func TestProductsAgreeWithPlainLoops(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		columns := 1 + random.IntN(90)
		dense := drawDense(random, 1+random.IntN(60), columns)
		rows := Rows{Columns: columns, Values: slices.Concat(dense...)}
		if seed%2 == 0 {
			rows = scramble(random, dense)
		}
		m, fault := New(rows, Options{Normalize: true}, nil)
		if fault != nil {
			t.Fatalf("seed %d: %+v", seed, fault)
		}
		vectors := [4][]float64{normals(random, columns), normals(random, columns), normals(random, columns), normals(random, columns)}
		quads, quadMeans := make([]Quad, columns), make([]float64, 4*m.Distinct())
		Interleave(quads, 1, vectors[0], vectors[1], vectors[2], vectors[3])
		m.MulQuad(quadMeans, quads, nil)
		means, some, mass, pushed := make([]float64, m.Distinct()), make([]float64, m.Distinct()), make([]float64, m.Distinct()), make([]float64, columns)
		m.MulVec(means, vectors[0], nil)
		set := m.NewRowSet()
		set.AddStates([]int32{0}, (len(dense)+1)/2)
		m.MulVecRows(some, vectors[0], set, nil)
		total := 0.0
		for i, row := range dense {
			r := m.RowOf[i]
			for lane, v := range vectors {
				if got, want := quadMeans[lane*m.Distinct()+int(r)], plainMean(row, v); !(math.Abs(got-want) < 1e-13) || !(math.Abs(means[r]-plainMean(row, vectors[0])) < 1e-13) {
					t.Fatalf("seed %d, row %d, lane %d: got %v and %v, want %v", seed, i, lane, got, means[r], want)
				}
			}
			if m.MulRow(i, vectors[0]) != means[r] || (2*i < len(dense) && some[r] != means[r]) {
				t.Fatalf("seed %d, row %d: the single products differ in their bits", seed, i)
			}
			mass[r]++
			total += means[r]
		}
		if m.MulVecTrans(pushed, mass, nil); !(math.Abs(vec.Dot(pushed, vectors[0])-total) < 1e-11) {
			t.Fatalf("seed %d: MulVecTrans is not the transpose of MulVec", seed)
		}
	}
}

func TestEqualRowsAreStoredOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	dense := slices.Repeat([][]float64{{1, 0, 0, 0}, {0, 0.25, 0.75, 0}, {0, 0.75, 0.25, 0}}, 5000)
	for _, rows := range []Rows{{Columns: 4, Values: slices.Concat(dense...)}, scramble(random, dense)} {
		if m, _ := New(rows, Options{}, nil); m.Distinct() != 3 || m.Entries() != 5 {
			t.Errorf("%d distinct rows with %d entries, not 3 with 5", m.Distinct(), m.Entries())
		}
	}
}

// Rows that recur in the same order are guessed, and a guess must miss on any difference in any place.
func TestARowThatBreaksAPatternIsRead(t *testing.T) {
	const columns, period, count, odd = 30, 100, 1000, 777
	for length := 1; length <= 9; length++ {
		for place := range 2 * length {
			rows, skip := Rows{Columns: columns}, make([]bool, count)
			for i := range count {
				for k := range length {
					rows.Add(i%period/10+2*k, 1/float64(length))
				}
				rows.EndRow()
				skip[i] = i%period == 5
			}
			at := odd*length + place/2
			if place%2 == 1 {
				rows.Values[at] = -rows.Values[at]
				if _, fault := New(rows, Options{Skip: skip}, nil); fault == nil || fault.Row != odd {
					t.Errorf("length %d, place %d: the fault is %+v", length, place, fault)
				}
				continue
			}
			rows.Indices[at]++
			given := slices.Clone(rows.Indices)
			m, _ := New(rows, Options{Skip: skip}, nil)
			for i := range count {
				if got, _ := m.Row(i); !skip[i] && !slices.Equal(got, given[i*length:][:length]) {
					t.Fatalf("length %d, place %d: row %d leads to %v", length, place, i, got)
				}
			}
		}
	}
}

// Rows are renumbered within stretches, so this matrix has several, with every class in each.
func TestProductsOverManyStretches(t *testing.T) {
	const count, columns = 3*stretch + 100, 40
	random := rand.New(rand.NewPCG(6, 6))
	dense := drawDense(random, count, columns)
	m, _ := New(scramble(random, dense), Options{Normalize: true}, nil)
	v, quads, set := normals(random, columns), make([]Quad, columns), m.NewRowSet()
	Interleave(quads, 1, v, v, v, v)
	for i := 0; i < count; i += 7 {
		set.AddStates([]int32{int32(i)}, 1)
	}
	means, some, quadMeans := make([]float64, m.Distinct()), make([]float64, m.Distinct()), make([]float64, 4*m.Distinct())
	m.MulVec(means, v, nil)
	m.MulVecRows(some, v, set, nil)
	m.MulQuad(quadMeans, quads, nil)
	for i, row := range dense {
		r, want := m.RowOf[i], plainMean(row, v)
		if math.Abs(means[r]-want)+math.Abs(quadMeans[3*m.Distinct()+int(r)]-want) > 1e-13 || (i%7 == 0 && some[r] != means[r]) {
			t.Fatalf("row %d has the means %v, %v and %v, not %v", i, means[r], some[r], quadMeans[3*m.Distinct()+int(r)], want)
		}
	}
	if m.Distinct() <= 2*stretch {
		t.Errorf("there are only %d distinct rows", m.Distinct())
	}
}

// In a large sparse matrix a sample decides whether equal rows are sought, wherever they lie.
func TestSharingIsFoundBySampling(t *testing.T) {
	const count = 40_000
	for name, c := range map[string]struct {
		kindOf   func(i int) int
		distinct int
	}{
		"no two equal":        {func(i int) int { return i }, count},
		"equal neighbours":    {func(i int) int { return i / 2 }, count / 2},
		"two equal halves":    {func(i int) int { return i % (count / 2) }, count / 2},
		"equal in the end":    {func(i int) int { return min(i, count*9/10) }, count*9/10 + 1},
		"too few to be found": {func(i int) int { return max(1, i) }, count},
	} {
		rows := Rows{Columns: count + 1}
		for i := range count {
			rows.Add(c.kindOf(i)+1, 3)
			rows.Add(0, 1)
			rows.EndRow()
		}
		m, _ := New(rows, Options{Normalize: true}, nil)
		if m.Distinct() != c.distinct {
			t.Errorf("%s: %d distinct rows, not %d", name, m.Distinct(), c.distinct)
		}
		for i := range count {
			if columns, p := m.Row(i); int(columns[1]) != c.kindOf(i)+1 || p[1] != 0.75 {
				t.Fatalf("%s: row %d is %v at %v", name, i, p, columns)
			}
		}
	}
}

// The unchecked loops rely on this: whatever New accepts is a stochastic matrix.
func TestNewAcceptsOnlyLaws(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	entries := rapid.SampledFrom([]float64{0, 0.25, 0.5, 0.5, 1, 1, 1, -0.5, math.Copysign(0, -1), math.NaN(), math.Inf(1), 1e308, 5e-324})
	rapid.Check(t, func(t *rapid.T) {
		rows := Rows{Columns: rapid.IntRange(1, 4).Draw(t, "columns")}
		for range rapid.IntRange(1, 3).Draw(t, "rows") {
			for range rapid.IntRange(0, 6).Draw(t, "length") {
				rows.Indices = append(rows.Indices, rapid.Int32Range(-1, 4).Draw(t, "column"))
				rows.Values = append(rows.Values, entries.Draw(t, "entry"))
			}
			rows.EndRow()
		}
		m, fault := New(rows, Options{Normalize: rapid.Bool().Draw(t, "normalize")}, nil)
		for r := 0; fault == nil && r < m.Distinct(); r++ {
			columns, probabilities := m.DistinctRow(r)
			sum := plainMean(slices.Repeat([]float64{1}, len(columns)), probabilities) * float64(len(columns))
			if !slices.IsSorted(columns) || columns[0] < 0 || int(slices.Max(columns)) >= m.Columns || slices.Min(probabilities) < 0 || !(math.Abs(sum-1) < 1e-14) {
				t.Fatalf("accepted %v with %v", columns, probabilities)
			}
		}
	})
}

func TestGreatestOfAgreesWithGreatest(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for columns := 1; columns < 16; columns++ {
		dense := drawDense(random, 200, columns)
		m, _ := New(Rows{Columns: columns, Values: slices.Concat(dense...)}, Options{Normalize: true}, nil)
		values, rows, found := normals(random, columns), make([]int32, len(dense)), make([]Entry, len(dense))
		vec.Abs(values, values)
		for i := range rows {
			rows[i] = random.Int32N(200)
		}
		m.GreatestOf(found, values, rows)
		for i, row := range rows {
			listed, probabilities := m.Row(int(row))
			if k := Greatest(values, listed); found[i] != (Entry{int64(listed[k]), probabilities[k]}) {
				t.Fatalf("row %v of values %v: found %v, not entry %d", listed, values, found[i], k)
			}
		}
	}
}

func TestReorderingChangesNoRow(t *testing.T) {
	const count, columns = 2*stretch + 50, 50
	banded := func() (rows Rows, skip []bool) {
		random := rand.New(rand.NewPCG(6, 6))
		for range count {
			for range 4 + random.IntN(24) {
				rows.Add(random.IntN(16), 0.1+random.Float64())
			}
			rows.EndRow()
			rows.Columns, skip = columns, append(skip, random.IntN(9) == 0)
		}
		return rows, skip
	}
	rows, skip := banded()
	moved, _ := New(rows, Options{Normalize: true, Skip: skip, Reorder: true}, nil)
	rows, _ = banded()
	plain, _ := New(rows, Options{Normalize: true, Skip: skip}, nil)
	for i := range count {
		columns, probabilities := moved.Row(i)
		if wantColumns, want := plain.Row(i); !slices.Equal(columns, wantColumns) || !slices.Equal(probabilities, want) {
			t.Fatalf("row %d is %v %v, want %v %v", i, columns, probabilities, wantColumns, want)
		}
	}
	if slices.Equal(moved.values, plain.values) {
		t.Error("no row moved")
	}
}
