package jmlfuzz.worker;

import java.io.IOException;
import jmlfuzz.link.Link;
import jmlfuzz.link.Reply;
import jmlfuzz.link.Request;
import jmlfuzz.runtime.Referee;

/** Asks the Rust process in the middle of a batch, and that asks OpenJML. */
final class RemoteReferee implements Referee {
    /** The reply to a batch starts with 0 or 1, and these tell a question from it. */
    private static final int ABOUT_CALL = 2;

    private static final int ABOUT_ARGUMENTS = 3;

    private final Link link;

    RemoteReferee(Link link) {
        this.link = link;
    }

    @Override
    public boolean admitsCall(int call, boolean embeddedAdmits) {
        return ask(new Reply().integer(ABOUT_CALL).integer(call).flag(embeddedAdmits));
    }

    @Override
    public boolean admitsArguments(String mainClass, String[] arguments) {
        Reply question =
                new Reply().integer(ABOUT_ARGUMENTS).text(mainClass).integer(arguments.length);
        for (String argument : arguments) {
            question.text(argument);
        }
        return ask(question);
    }

    private boolean ask(Reply question) {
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
