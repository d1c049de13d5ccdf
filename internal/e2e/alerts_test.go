//go:build unix

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

var prometheusDir = filepath.Join(projectRoot, "prometheus")

func TestAlertRules(t *testing.T) {
	t.Parallel()
	promtool := testbed.Need(t, "promtool")
	testbed.Must(t, runTool(prometheusDir, promtool, "check", "config", "prometheus.yml"))
	testbed.Must(t, runTool(prometheusDir, promtool, "test", "rules", "alerts_test.yml"))
}

func TestEachAlertIsTestedAndDocumented(t *testing.T) {
	rules := readFile(t, filepath.Join(prometheusDir, "alerts.yml"))
	tests := readFile(t, filepath.Join(prometheusDir, "alerts_test.yml"))
	manual := readFile(t, filepath.Join(projectRoot, "docs", "operations.md"))
	alerts := regexp.MustCompile(`- alert: (\w+)`).FindAllStringSubmatch(rules, -1)
	if len(alerts) == 0 {
		t.Fatal("found no alerts")
	}
	for _, alert := range alerts {
		name := alert[1]
		if !strings.Contains(tests, "alertname: "+name) {
			t.Errorf("alerts_test.yml does not test %s", name)
		}
		if !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("docs/operations.md gives no cause for %s", name)
		}
	}
}
