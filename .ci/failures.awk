# Reads the output of go test -v, and leaves out what the tests that did not fail have printed.

/^=== / { test = $3; next }

/^ *--- FAIL/ {
  print
  printf "%s", printed[$3]
}

/^ *--- / {
  delete printed[$3]
  test = ""
  next
}

# A crash or a timeout ends a package with no verdict on its tests.
/^(panic:|fatal error:|ok|FAIL)/ { test = "" }

test == "" { print; next }

{ printed[test] = printed[test] $0 "\n" }
