VERSION ?= $(patsubst v%,%,$(shell git describe --tags --always --dirty 2>/dev/null || echo dev))
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST ?= dist
LINTER := bin/golangci-lint-v2.15.0
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
APIDIFF := bin/apidiff-$(APIDIFF_VERSION)
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X github.com/puzzleq/puzzleq/internal/cli.version=$(VERSION)'

.PHONY: build test lint compat-test compose-test bench bench-large bench-scale dist

build:
	$(BUILD) -o bin/ ./cmd/puzzleq

test:
	go test ./...

lint: $(LINTER)
	go vet -tags compat,compose ./...
	$(LINTER) run --build-tags compat,compose
	cd docs/tiles && go vet ./... && ../../$(LINTER) run

$(LINTER):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv bin/golangci-lint $@

compat-test: $(APIDIFF)
	go test -tags compat -count 1 -v -run Compat ./internal/e2e -compat.apidiff $(CURDIR)/$(APIDIFF)

$(APIDIFF):
	GOBIN=$(CURDIR)/bin go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
	mv bin/apidiff $@

compose-test:
	go test -tags compose -count 1 -v -run Compose ./internal/e2e

BENCH := go test -tags compose -run '^$$' -benchtime 1x -timeout 1h ./internal/e2e -bench

bench:
	$(BENCH) 'Solver|Pipeline|Run|Latency|Capacity|Collections|Batches|Link|Gen|Reward|Memory'

bench-large:
	$(BENCH) Large

bench-scale:
	$(BENCH) Scale

dist:
	mkdir -p $(DIST) && rm -f $(DIST)/puzzleq_*.tar.gz
	set -e; for platform in $(PLATFORMS); do \
		stage=$$(mktemp -d); \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(BUILD) -o $$stage/ ./cmd/puzzleq; \
		cp -R README.md docs examples configs/puzzleq.yaml $$stage; \
		tar -C $$stage -czf $(DIST)/puzzleq_$(VERSION)_$${platform%/*}_$${platform#*/}.tar.gz $$(ls $$stage); \
		rm -r $$stage; \
	done
	cd $(DIST) && $$(command -v sha256sum || echo shasum -a 256) puzzleq_*.tar.gz >checksums.txt
