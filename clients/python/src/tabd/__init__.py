"""Drive Chrome through the tabd daemon. Every model and error of the protocol is exported here."""

from tabd._agent import Agent as Agent
from tabd._agent import Conversation as Conversation
from tabd._agent import Task as Task
from tabd._browser import AsyncBrowser as AsyncBrowser
from tabd._browser import Browser as Browser
from tabd._error import TabdError as TabdError
from tabd._expectation import Expectation as Expectation
from tabd._generated.constants import VERSION
from tabd._generated.errors import *  # noqa: F403
from tabd._generated.models import *  # noqa: F403
from tabd._generated.options import RunOptions as RunOptions
from tabd._generated.options import SessionOptions as SessionOptions
from tabd._model import Result as Result
from tabd._notifications import Captcha as Captcha
from tabd._notifications import Event as Event
from tabd._notifications import Frame as Frame
from tabd._streams import AsyncStream as AsyncStream
from tabd._streams import Stream as Stream

__version__ = VERSION
