# Needs Rust, Node and make. Whatever else is missing goes into node_modules/ and .tools/.

PORT ?= 8642

.PHONY: serve dist wasm test lint

serve: dist
	npx esbuild --servedir=dist --serve=127.0.0.1:$(PORT) --watch=forever

dist: wasm node_modules
	node scripts/bundle.js

wasm:
	scripts/build-wasm

test: dist
	cargo test --locked
	cargo build --locked --release
	node --test --test-concurrency=1 --test-reporter=spec tests/browser/*.test.js

lint: wasm node_modules
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	scripts/wasm-cargo clippy --locked --lib --target wasm32-unknown-unknown -- -D warnings
	npx eslint .
	npx tsc

node_modules: package-lock.json
	npm ci --ignore-scripts
	touch $@
