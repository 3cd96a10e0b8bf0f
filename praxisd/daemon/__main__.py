from praxisd.daemon.main import main

main()
