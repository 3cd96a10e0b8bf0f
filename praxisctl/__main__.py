from praxisctl import main

main()
