//go:build unix

package e2e

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// urlOptions are all that go-redis's three parsers accept, with odd values for each. Only addr is left out.
var urlOptions = []struct{ names, values string }{
	{
		names: `db protocol max_retries max_redirects dialer_retries failing_timeout_seconds
			read_buffer_size write_buffer_size pipeline_read_buffer_size pipeline_write_buffer_size
			pool_size min_idle_conns max_idle_conns max_active_conns max_concurrent_dials
			pipeline_pool_size pipeline_min_idle_conns`,
		values: "-9223372036854775808 -2 -1 0 1 4 2147483647 9223372036854775807 x",
	},
	{
		names: `min_retry_backoff max_retry_backoff dial_timeout dialer_retry_timeout read_timeout write_timeout
			pool_timeout conn_max_idle_time idle_timeout conn_max_lifetime max_conn_age conn_max_lifetime_reap_interval
			conn_max_lifetime_jitter conn_max_lifetime=2562047h&conn_max_lifetime_jitter route_by_latency_tolerance`,
		values: "-1 0 1ns 2562047h x",
	},
	{
		names: `auth_empty_password sentinel_auth_empty_password context_timeout_enabled disable_identity
			disableIdentity pool_fifo skip_verify tls_verify_node_host unstable_resp3
			read_only route_by_latency route_randomly replica_only use_disconnected_replicas`,
		values: "true 0 x",
	},
	{names: "client_name identity_suffix identitySuffix master_name username password", values: "x %20%00"},
}

// TestNoURLOptionPanics also checks that an option which is refused is named.
func TestNoURLOptionPanics(t *testing.T) {
	t.Parallel()
	sentinel := startSentinelSet(t)
	bases := []string{sentinel.shard.master.URL() + "?", sentinel.url() + "&", clusterURL(startCluster(t)[0]) + "?"}
	for _, group := range urlOptions {
		for name := range strings.FieldsSeq(group.names) {
			for value := range strings.FieldsSeq(group.values) {
				for _, base := range bases {
					tryOption(t, base, name, value)
				}
				if strings.Contains(name, "retr") {
					tryOption(t, nowhere(t)+"?", name, value) // Only a failure leads to a retry.
				}
			}
		}
	}
}

// tryOption takes a name that may follow another option which it depends on.
func tryOption(t *testing.T, base, name, value string) {
	url := base + name + "=" + value
	ownName := name[strings.LastIndex(name, "&")+1:]
	if err := useBriefly(t, url); errors.Is(err, tasks.ErrInvalid) && !strings.Contains(err.Error(), ownName) {
		t.Errorf("%s: got %v", url, err)
	}
}

// useBriefly connects and sends a few commands. It cuts short the options that make a client try for ever.
func useBriefly(t *testing.T, url string) error {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	client, err := producer.Connect(ctx, tasks.Redis{URL: url})
	if err != nil {
		return err
	}
	defer client.Close()
	_, err = client.Overview(ctx)
	return err
}

func TestOptionsForReadingFromReplicasAreIgnored(t *testing.T) {
	t.Parallel()
	const routes = "route_by_latency=true&route_randomly=true"
	sentinel := startSentinelSet(t)
	cluster := startReplicatedCluster(t)
	for url, deployment := range map[string]replicated{
		sentinel.url() + "&replica_only=true&" + routes:                 sentinel,
		clusterURL(cluster.all[0].master) + "?read_only=true&" + routes: cluster,
	} {
		u := newUser(t, url)
		want := u.boards(testbed.Jobs(t, "marble", 6, 3))
		u.worker()
		u.want(0, "submit", "--batch", "b", "--wait", "--json", "boards.txt").prints(want)
		u.want(0, "status")
		for _, s := range deployment.shards() {
			calls := serverInfo(t, s.replica, "commandstats")
			if strings.Contains(calls, "cmdstat_readonly") || strings.Contains(calls, "cmdstat_hgetall") {
				t.Errorf("%s: a replica was read:\n%s", url, calls)
			}
		}
	}
}

func TestUnknownMaster(t *testing.T) {
	t.Parallel()
	sentinel := testbed.StartRedis(t, "--sentinel")
	u := newUser(t, "redis+sentinel://"+sentinel.Addr+"?master_name=absent")
	for _, command := range []string{"status", "worker", "submit"} {
		u.want(2, command).says(`knows a master named "absent"`)
	}
}
