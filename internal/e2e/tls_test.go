//go:build unix

package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A certificate is the paths of a self-signed certificate and its key.
type certificate struct{ cert, key string }

// writeCertificateFor writes a certificate for one host name or IP address.
func (u *user) writeCertificateFor(host string) certificate {
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), DNSNames: []string{host}}
	if ip := net.ParseIP(host); ip != nil {
		template.DNSNames = nil
		template.IPAddresses = []net.IP{ip}
	}
	template.Subject.CommonName = host
	public, private, err := ed25519.GenerateKey(nil)
	testbed.Must(u.t, err)
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	testbed.Must(u.t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	testbed.Must(u.t, err)
	return certificate{
		cert: u.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}))),
		key:  u.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))),
	}
}

// writeCertificate writes a certificate for 127.0.0.1 and its key, and returns their paths.
func (u *user) writeCertificate() (cert, key string) {
	written := u.writeCertificateFor("127.0.0.1")
	return written.cert, written.key
}

// startRedis starts a server that has the certificate, and returns it with its port for TLS.
func (c certificate) startRedis(t *testing.T, args ...string) (server *testbed.Redis, port string) {
	port = testbed.FreePort(t)
	args = append(args, "--tls-port", port, "--tls-auth-clients", "no",
		"--tls-cert-file", c.cert, "--tls-key-file", c.key, "--tls-ca-cert-file", c.cert)
	return testbed.StartRedis(t, args...), port
}

func TestTLSWithAPrivateCA(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	certificate := u.writeCertificateFor("127.0.0.1")
	_, port := certificate.startRedis(t)
	u = u.via("rediss://127.0.0.1:" + port + "?dial_timeout=4s") // A handshake is slow on a busy machine.

	u.want(2, "status").says("certificate")
	u.with("PUZZLEQ_REDIS_TLS_CA_FILE=" + certificate.cert).exercise()
}

// Each of these starts a deployment that is reached by IP addresses, and returns a URL that has a query.

func startTLSServer(t *testing.T, c certificate) string {
	_, port := c.startRedis(t)
	return "rediss://127.0.0.1:" + port + "?db=1"
}

func startTLSSentinel(t *testing.T, c certificate) string {
	_, masterPort := c.startRedis(t)
	sentinel, port := c.startRedis(t, "--sentinel", "--tls-replication", "yes")
	testbed.Must(t, sentinel.Client.Do(t.Context(), "SENTINEL", "MONITOR", "main", "127.0.0.1", masterPort, 1).Err())
	return "rediss+sentinel://127.0.0.1:" + port + "?master_name=main"
}

func startTLSCluster(t *testing.T, c certificate) string {
	node, port := c.startRedis(t, "--cluster-enabled", "yes", "--cluster-port", testbed.FreePort(t),
		"--tls-cluster", "yes", "--cluster-announce-ip", "127.0.0.1")
	testbed.Must(t, node.Client.ClusterAddSlotsRange(t.Context(), 0, clusterSlots-1).Err())
	testbed.Eventually(t, "the cluster is up", func() bool {
		return strings.Contains(node.Client.ClusterInfo(t.Context()).Val(), "cluster_state:ok")
	})
	return "rediss+cluster://127.0.0.1:" + port + "?max_redirects=3"
}

func TestTLSWithACertificateForAName(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T, certificate) string{
		"single": startTLSServer, "sentinel": startTLSSentinel, "cluster": startTLSCluster,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, nowhere(t))
			certificate := u.writeCertificateFor("redis.test")
			url := start(t, certificate) + "&dial_timeout=4s"
			ca := "PUZZLEQ_REDIS_TLS_CA_FILE=" + certificate.cert
			const serverName = "PUZZLEQ_REDIS_TLS_SERVER_NAME="

			u.via(url, ca).want(2, "status").says("certificate for 127.0.0.1")
			u.via(url, ca, serverName+"other.test").want(2, "status").says("not other.test")
			u.via(url, serverName+"redis.test").want(2, "status").says("unknown authority")
			u.via(url+"&skip_verify=true").want(0, "status")
			u.via(url+"&skip_verify=true", ca).want(0, "status")

			u = u.via(url, ca, serverName+"redis.test")
			want := u.boards(testbed.Jobs(t, "marble", 6, 3))
			u.worker()
			u.want(0, "submit", "--batch", "b", "--wait", "--json", "boards.txt").prints(want)
		})
	}
}
