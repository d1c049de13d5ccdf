VERSION ?= $(patsubst v%,%,$(shell git describe --tags --always --dirty 2>/dev/null || echo dev))
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST ?= dist
LINTER := bin/golangci-lint-v2.15.0
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
APIDIFF := bin/apidiff-$(APIDIFF_VERSION)
COMPOSE_VERSION := v5.6.0
COMPOSE := bin/docker-compose-$(COMPOSE_VERSION)
# An archive holds the manual and every file that it links to.
MANUAL := README.md docs examples prometheus configs/puzzleq.yaml \
	internal/server/openapi.yaml internal/cli/testdata/contestant
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X github.com/puzzleq/puzzleq/internal/cli.version=$(VERSION)'

# Tools compile sooner without debug information, and those that compute little also without optimization.
# The standard library keeps the flags of .ci/run, so that it comes from the build cache.
NO_DEBUG := -ldflags '-s -w' -gcflags all=-dwarf=false
UNOPTIMIZED := -ldflags '-s -w' -gcflags 'all=-dwarf=false -N -l' -gcflags std=-dwarf=false

.PHONY: build test lint test-tools compat-test compose-test bench bench-large bench-scale dist

build:
	$(BUILD) -o bin/ ./cmd/puzzleq

test:
	go test ./...

lint: $(LINTER)
	go vet -tags compat,compose ./...
	$(LINTER) run --build-tags compat,compose
	cd docs/tiles && go vet ./... && ../../$(LINTER) run

$(LINTER):
	GOBIN=$(CURDIR)/bin go install $(NO_DEBUG) \
		github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv bin/golangci-lint $@

test-tools: $(APIDIFF) $(COMPOSE)

compat-test: $(APIDIFF)
	go test -tags compat -count 1 -v -run Compat ./internal/e2e -compat.apidiff $(CURDIR)/$(APIDIFF)

$(APIDIFF):
	GOBIN=$(CURDIR)/bin go install $(UNOPTIMIZED) golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
	mv bin/apidiff $@

compose-test: $(COMPOSE)
	go test -tags compose -count 1 -timeout 20m -v -run Compose ./internal/e2e -compose.program $(CURDIR)/$(COMPOSE)

# go install refuses Compose's go.mod, so a scratch module builds it.
$(COMPOSE):
	set -e; module=$$(mktemp -d); trap 'rm -r "$$module"' EXIT; cd "$$module"; \
	go mod init scratch; \
	go get github.com/docker/compose/v5/cmd@$(COMPOSE_VERSION) 2>log || { cat log; exit 1; }; \
	go build $(UNOPTIMIZED) -o $(CURDIR)/$@ github.com/docker/compose/v5/cmd

BENCH := go test -tags compose -run '^$$' -benchtime 1x -timeout 1h ./internal/e2e -bench

bench:
	$(BENCH) 'Solver|Pipeline|Run|Latency|Capacity|Collections|Batches|Link|Gen|Reward|Memory'

bench-large:
	$(BENCH) Large

bench-scale: $(COMPOSE)
	$(BENCH) Scale -compose.program $(CURDIR)/$(COMPOSE)

dist:
	mkdir -p $(DIST) && rm -f $(DIST)/puzzleq_*.tar.gz $(DIST)/puzzleq_*.zip
	set -e; dist=$$(cd $(DIST) && pwd); for platform in $(PLATFORMS); do \
		stage=$$(mktemp -d); \
		archive=$$dist/puzzleq_$(VERSION)_$${platform%/*}_$${platform#*/}; \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(BUILD) -o $$stage/ ./cmd/puzzleq; \
		tar -cf - $(MANUAL) | tar -xf - -C $$stage; \
		cp configs/puzzleq.yaml $$stage; \
		case $$platform in \
			windows/*) (cd $$stage && zip -qr "$$archive.zip" *) ;; \
			*) (cd $$stage && tar -czf "$$archive.tar.gz" *) ;; \
		esac; \
		rm -r $$stage; \
	done
	cd $(DIST) && $$(command -v sha256sum || echo shasum -a 256) puzzleq_* >checksums.txt
