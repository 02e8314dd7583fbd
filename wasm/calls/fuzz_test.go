package calls

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"mdpbounds/wasm/wire"
)

// request is a well-formed call that uses most of what a request can hold.
func request() wire.Arrays {
	model := func(shift float64) *wire.Object {
		rows := wire.NewObject().Set("indptr", []int32{0, 2, 3, 4, 6}).Set("indices", []int32{0, 1, 1, 0, 0, 1}).
			Set("data", []float64{0.5 + shift, 0.5 - shift, 1, 1, 0.25, 0.75})
		return wire.NewObject().Set("states", 2).Set("actions", 2).Set("horizon", 3).Set("stages", []int32{0, 0}).
			Set("costs", []*wire.Object{wire.NewObject().Set("pairs", []float64{0, 1 + shift, 2, 3})}).
			Set("transitions", []*wire.Object{wire.NewObject().Set("rows", rows)}).Set("terminal", []float64{0, 1})
	}
	sets := wire.NewObject().Set("offsets", []int32{0, 2, 4}).Set("actions", []int32{0, 1, 0, 1})
	return wire.Encode(wire.NewObject().Set("call", "computeBounds").Set("horizon", 3).Set("exact", true).Set("ipm", "wasserstein").
		Set("model", model(0)).Set("abstraction", wire.NewObject().Set("model", model(0.1)).Set("map", []int32{0, 1})).
		Set("candidates", wire.NewObject().Set("sets", []*wire.Object{sets}).Set("stages", []int32{0})).
		Set("initial", []float64{0.5, 0.5}).Set("options", wire.NewObject().Set("details", true)))
}

// outcome runs a request to its end, and returns the code of its error, or "".
func outcome(t *testing.T, store *Store, arrays wire.Arrays) (code, text string) {
	job := store.Begin(arrays)
	defer job.Stop()
	if _, finished := job.Advance(func() bool { return true }); !finished {
		t.Fatal("a request of two states did not finish within its first turn")
	}
	// A result holds tables, which only the shim decodes. An error is plain.
	reply, _ := wire.Decode(job.Reply)
	return reply.Get("error").Get("code").Text(), reply.Get("error").Get("text").Text()
}

var awkward = []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 11, -1, 0.5, 1e-300, 1e300, math.NaN(), math.Inf(1), math.Inf(-1)}

// Each three bytes change one number on the tape, whose errors the shim alone could make.
func FuzzTape(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		f.Add([]byte{byte(random.Uint32()), byte(random.Uint32()), byte(random.Uint32())})
	}
	f.Fuzz(func(t *testing.T, changes []byte) {
		arrays, store := request(), NewStore(nil)
		tape := arrays.Floats[len(arrays.Floats)-1]
		for change := range slices.Chunk(changes[:len(changes)/3*3], 3) {
			// Sizes stay small: the shim refuses large ones before a request is made.
			if value := awkward[int(change[2])%len(awkward)]; !(math.Abs(value) > 100) {
				tape[(int(change[0])<<8+int(change[1]))%len(tape)] = value
			}
		}
		outcome(t, store, arrays)
		if code, text := outcome(t, store, request()); code != "" {
			t.Errorf("the next call failed: %s", text)
		}
	})
}

// Each three bytes change one number of the user's arrays. That is never an internal fault.
func FuzzArrays(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		f.Add([]byte{byte(random.Uint32()), byte(random.Uint32()), byte(random.Uint32())})
	}
	f.Fuzz(func(t *testing.T, changes []byte) {
		arrays := request()
		// The shim writes the tape, the stages and the candidates' layout itself.
		floats, ints := arrays.Floats[:len(arrays.Floats)-1], [][]int32{arrays.Ints[1], arrays.Ints[2], arrays.Ints[4], arrays.Ints[5], arrays.Ints[6], arrays.Ints[8]}
		for change := range slices.Chunk(changes[:len(changes)/3*3], 3) {
			if which := int(change[0]) % (len(floats) + len(ints)); which < len(floats) {
				floats[which][int(change[1])%len(floats[which])] = awkward[int(change[2])%len(awkward)]
			} else {
				array := ints[which-len(floats)]
				array[int(change[1])%len(array)] = []int32{0, 1, 2, 3, 7, -1, math.MaxInt32, math.MinInt32}[change[2]%8]
			}
		}
		if code, text := outcome(t, NewStore(nil), arrays); code == "internal" {
			t.Error(text)
		}
	})
}
