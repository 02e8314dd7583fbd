# SIMD in WebAssembly needs this toolchain. Any go command from 1.21 on fetches it.
export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
export GOFLAGS := -trimpath -buildvcs=false

WASM := GOOS=js GOARCH=wasm
GO_PACKAGES := ./core/... ./wasm/...
# These make no call in a hot loop, and inlining there only adds to the download.
COLD_PACKAGES := wasm/... core/family core/blame core/examples core/control core/bridge
MODULE_FLAGS := -ldflags='-s -w' $(foreach package,$(COLD_PACKAGES),-gcflags='mdpbounds/$(package)=-l')
GO_SOURCES := go.mod $(shell find core wasm -name '*.go' -not -name '*_test.go')
JS_SOURCES := $(shell find js/src js/scripts -type f)
BIN := node_modules/.bin
INSTALLED := node_modules/.package-lock.json

.PHONY: build site serve package demo bench test lint format test-go test-node test-browser clean

build: js/dist/mdp-bounds.wasm js/dist/node.js

# What npm runs before it packs, or installs from git.
package: build site js/problem.schema.json

site: build
	node site/build/site.mjs "$$(go env GOROOT)"

serve: site
	node site/build/serve.mjs

$(INSTALLED): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund >&2
	@touch $@

js/dist/mdp-bounds.wasm: $(GO_SOURCES) $(filter-out %.test.mjs,$(wildcard tools/wasm/*.mjs))
	$(WASM) go build $(MODULE_FLAGS) -o $@.linked ./wasm
	node tools/wasm/rewrite.mjs $@.linked $@
	@rm $@.linked

js/dist/node.js: $(JS_SOURCES) $(INSTALLED) js/dist/mdp-bounds.wasm
	node js/scripts/bundle.mjs "$$(go env GOROOT)"
	$(BIN)/tsc -p js || (rm -f $@; false)

js/problem.schema.json: $(JS_SOURCES) $(INSTALLED)
	node js/scripts/schema.mjs $@

demo: build
	node js/dist/cli.js --example inventory

# ONLY, SEED and PEER_PYTHON are described in js/bench/main.mjs.
bench: build
	@node js/bench/main.mjs

test: lint test-go test-node test-browser

lint: package
	@unformatted=$$("$$(go env GOROOT)/bin/gofmt" -l core wasm tools); test -z "$$unformatted" || (echo "Run make format: $$unformatted"; false)
	go vet $(GO_PACKAGES)
	$(WASM) go vet $(GO_PACKAGES)
	go tool staticcheck $(GO_PACKAGES)
	staticcheck=$$(go tool -n staticcheck) && $(WASM) "$$staticcheck" $(GO_PACKAGES)
	$(BIN)/tsc -p site
	$(BIN)/biome ci --error-on-warnings
	$(BIN)/publint --strict

format: $(INSTALLED)
	"$$(go env GOROOT)/bin/gofmt" -w core wasm tools
	$(BIN)/biome check --write

test-go:
	go test $(GO_PACKAGES)
	$(WASM) go test $(MODULE_FLAGS) -exec "$(CURDIR)/tools/wasm/go-test-exec" $(GO_PACKAGES)

test-node: package
	node --test js/test/*.test.mjs tools/wasm/*.test.mjs

test-browser: package
	CHROMIUM="$$(js/scripts/chromium.sh)" node --test --test-concurrency=1 js/test/browser/*.test.mjs
	CHROMIUM="$$(js/scripts/chromium.sh)" node --test --test-concurrency=2 site/test/*.test.mjs

clean:
	rm -rf js/dist js/problem.schema.json site/dist
