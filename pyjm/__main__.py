import sys

from pyjm._cli.main import main

sys.exit(main())
