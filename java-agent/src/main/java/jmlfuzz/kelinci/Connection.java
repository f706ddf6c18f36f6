package jmlfuzz.kelinci;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;

/** One client's connection. Kelinci's client sends a single request on it, and jmlfuzz's many. */
final class Connection {
    private final Socket socket;
    private final InputStream in;
    private final Runner runner;
    private final Log log;

    Connection(Socket socket, Runner runner, Log log) throws IOException {
        this.socket = socket;
        this.runner = runner;
        this.log = log;
        in = new BufferedInputStream(socket.getInputStream());
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
    }

    void serve() throws IOException, InterruptedException {
        Replies replies = null;
        while (true) {
            int mode;
            Run run;
            try {
                // Between its requests, a fuzzer may pause for as long as it likes.
                socket.setSoTimeout(replies == null ? Request.READ_TIMEOUT_MILLIS : 0);
                mode = in.read();
                if (mode < 0) {
                    return;
                }
                socket.setSoTimeout(Request.READ_TIMEOUT_MILLIS);
                Request request =
                        new Request(mode, in, socket.getInetAddress().isLoopbackAddress());
                run = runner.run(request, this::hasHungUp);
            } catch (IOException badRequest) {
                refuse(badRequest);
                return;
            }
            if (mode != Request.EXTENDED) {
                socket.getOutputStream().write(Replies.dense(run.status, run.map));
                return;
            }
            replies = replies == null ? new Replies() : replies;
            socket.getOutputStream().write(replies.sparse(run.status, run.map));
        }
    }

    private void refuse(IOException reason) throws IOException {
        socket.getOutputStream().write(Replies.dense(Status.ERROR, new byte[Run.MAP_SIZE]));
        log.notice("warning: refused a request: " + reason.getMessage());
        socket.shutdownOutput();
        // Closing a socket with unread bytes resets the connection, and the client may then lose
        // the reply.
        in.skip(in.available());
    }

    /** Whether the client has closed its end. It does so to give a run up, or when AFL kills it. */
    private boolean hasHungUp() {
        try {
            socket.setSoTimeout(1);
            in.mark(1);
            boolean ended = in.read() < 0;
            in.reset();
            return ended;
        } catch (SocketTimeoutException stillWaiting) {
            return false;
        } catch (IOException reset) {
            return true;
        }
    }
}
