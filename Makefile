# On Debian and Ubuntu, each target first installs the system packages that it needs and that are missing.

BUILD_PACKAGES := gcc libc6-dev pkg-config libgl1-mesa-dev xorg-dev libwayland-dev libxkbcommon-dev
# The window test needs a virtual display, a pointer, software OpenGL and a GTK program to drag a file from.
TEST_PACKAGES := xvfb xdotool libgl1-mesa-dri python3-gi gir1.2-gtk-3.0
# The tests of recording need a JDK. Those for JDK 25 run if HOTLENS_JDK25 names one.
JAVA_PACKAGES := $(if $(shell command -v javac),,default-jdk-headless)
# The HTML report is tested in a browser. Ubuntu has Chromium only as a snap, so there the test takes Chrome or is skipped.
BROWSER_PACKAGES := $(if $(shell grep -sx ID=debian /etc/os-release),chromium)
# Packaging needs the Windows cross-compiler, archivers and a check of the desktop entry.
PACKAGE_PACKAGES := gcc-mingw-w64-x86-64 binutils-mingw-w64-x86-64 xz-utils zip desktop-file-utils
# These supply the licence texts of what go-graphviz's WebAssembly holds.
NOTICE_PACKAGES := libcgraph6 libexpat1 wasi-libc

# ./... leaves out everything under testdata.
ALL_CODE := ./... ./testdata/fixture ./testdata/planted

LINT_VERSION := 2.12.2
LINT_DIR := $(CURDIR)/.tools/golangci-lint-$(LINT_VERSION)
LINT_ON_PATH := $(shell command -v golangci-lint)
LINT_LOCAL := .tools/golangci-lint-$(LINT_VERSION)/bin/golangci-lint

FYNE_VERSION := 1.7.4
FYNE := .tools/fyne-$(FYNE_VERSION)/fyne

APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
APIDIFF := .tools/apidiff-$(APIDIFF_VERSION)/apidiff

.PHONY: run build test bench lint api package build-packages

run: build-packages
	go run . $(ARGS)

build: build-packages
	go build .

test:
	@sh .ci/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(JAVA_PACKAGES) $(BROWSER_PACKAGES)
	go test -timeout 40m ./...

# For some rows only: make bench ARGS='-only logcompilation,aot'
bench: build
	@sh .ci/install-packages libxml2-utils $(TEST_PACKAGES) $(JAVA_PACKAGES)
	go run ./app/bench $(ARGS)

lint: build-packages $(if $(LINT_ON_PATH),,$(LINT_LOCAL))
	go mod tidy -diff
	go vet $(ALL_CODE)
	$(if $(LINT_ON_PATH),golangci-lint,$(LINT_LOCAL)) run $(ALL_CODE)

api: $(APIDIFF)
	APIDIFF="$(CURDIR)/$(APIDIFF)" bash .ci/check-api

# For some packages only: make package ARGS='linux darwin/arm64'
package: build-packages $(FYNE)
	@sh .ci/install-packages $(PACKAGE_PACKAGES) $(NOTICE_PACKAGES)
	FYNE="$(CURDIR)/$(FYNE)" bash .ci/package $(ARGS)

build-packages:
	@sh .ci/install-packages $(BUILD_PACKAGES)

# The linter is kept out of go.mod, to which it would add some 200 modules.
$(LINT_LOCAL):
ifneq ($(shell command -v micromamba),)
	micromamba create -y -p "$(LINT_DIR)" -c conda-forge golangci-lint=$(LINT_VERSION)
else
	GOBIN="$(LINT_DIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
endif

# The other tools are kept out of go.mod too.
$(APIDIFF):
	GOBIN="$(CURDIR)/$(@D)" go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

$(FYNE):
	GOBIN="$(CURDIR)/$(@D)" go install fyne.io/tools/cmd/fyne@v$(FYNE_VERSION)
