package jmlfuzz.kelinci;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Accepts clients, and gives each a thread so that a stalled one holds up no other. */
final class Listener {
    private static final int MOST_CLIENTS = 64;

    private final Runner runner;
    private final Log log;
    private final ExecutorService threads =
            new ThreadPoolExecutor(0, MOST_CLIENTS, 1, TimeUnit.MINUTES, new SynchronousQueue<>());

    Listener(Runner runner, Log log) {
        this.runner = runner;
        this.log = log;
    }

    /** Serves until the JVM ends. A null address means loopback. */
    void listen(String address, int port) throws SetupException {
        String host = address == null ? "127.0.0.1" : address;
        ServerSocket server;
        try {
            server = bind(host, port);
        } catch (IOException unavailable) {
            throw new SetupException(
                    "cannot listen on port "
                            + port
                            + " of "
                            + host
                            + ": "
                            + unavailable.getMessage(),
                    "stop the server that has the port, or choose another with -p;"
                            + " -b takes an address of this machine");
        }
        if (address == null) {
            listenOnIpv6Loopback(server.getLocalPort());
        }
        log.notice("Server listening on port " + server.getLocalPort() + " of " + host);
        acceptAll(server);
    }

    /** Kelinci's client tries only the first address of "localhost", which may be {@code ::1}. */
    private void listenOnIpv6Loopback(int port) {
        try {
            ServerSocket server = bind("::1", port);
            new Thread(() -> acceptAll(server), "jmlfuzz-listener").start();
        } catch (IOException unavailable) {
            // Without IPv6, no client will ask there.
        }
    }

    private static ServerSocket bind(String host, int port) throws IOException {
        return new ServerSocket(port, MOST_CLIENTS, InetAddress.getByName(host));
    }

    private void acceptAll(ServerSocket server) {
        while (true) {
            try {
                admit(server.accept());
            } catch (IOException | OutOfMemoryError failed) {
                // The program may have used up the file descriptors or the heap. A garbage
                // collection can free both.
                System.gc();
            }
        }
    }

    private void admit(Socket socket) throws IOException {
        try {
            threads.execute(() -> serve(socket));
        } catch (RejectedExecutionException full) {
            try (Socket refused = socket) {
                refused.getOutputStream().write(Status.QUEUE_FULL.ordinal());
            }
        }
    }

    private void serve(Socket socket) {
        try (Socket client = socket) {
            new Connection(client, runner, log).serve();
        } catch (IOException | InterruptedException gone) {
            // AFL kills Kelinci's client at each timeout, so a lost connection is not logged.
        }
    }
}
