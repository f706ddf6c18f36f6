package jmlfuzz.worker;

import java.io.IOException;
import jmlfuzz.generated.worker.BatchCodes;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;
import jmlfuzz.runtime.runrac.ExternalChecker;

/** Asks the Rust process in the middle of a batch. The Rust process in turn asks OpenJML. */
final class RemoteChecker implements ExternalChecker {
    private final Link link;

    RemoteChecker(Link link) {
        this.link = link;
    }

    @Override
    public boolean admits(String mainClass, String[] arguments) {
        Reply question =
                new Reply().integer(BatchCodes.QUESTION).text(mainClass).integer(arguments.length);
        for (String argument : arguments) {
            question.text(argument);
        }
        try {
            link.send(question);
            Request answer = link.receive();
            if (answer != null) {
                return answer.flag();
            }
        } catch (IOException hungUp) {
            // As good as the end of the connection.
        }
        // An exception would land in the program, which might take it for its own.
        Runtime.getRuntime().halt(1);
        return false;
    }
}
